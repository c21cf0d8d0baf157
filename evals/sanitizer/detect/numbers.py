"""Presidio's analyzer, with the recognizers that tell a number by its layout or checksum."""

import logging
from collections.abc import Iterator

import regex
from presidio_analyzer import (
    AnalyzerEngine,
    EntityRecognizer,
    Pattern,
    PatternRecognizer,
    RecognizerRegistry,
    pattern_recognizer,
)
from presidio_analyzer import predefined_recognizers as stock
from presidio_analyzer.nlp_engine import NoOpNlpEngine
from presidio_analyzer.predefined_recognizers.generic import iban_recognizer

from evals.sanitizer.placeholders import Kind
from evals.sanitizer.spans import CERTAIN, LIKELY, SHAPED, Span

# Presidio skips a pattern that times out, which would leak. It gets short stretches and no limit.
vars(pattern_recognizer)["REGEX_TIMEOUT_SECONDS"] = None
vars(iban_recognizer)["REGEX_TIMEOUT_SECONDS"] = None
# Its debug log quotes the text.
logging.getLogger("presidio-analyzer").addFilter(lambda record: record.levelno >= logging.WARNING)

_GAP = r"(?:\ ?[-–.]\ ?|\ {1,2})"
_FIRST = r"(?<![0-9$€£¥₹]|[0-9][.,:/-])"
_LAST = r"(?![0-9%]|[.,:/-][0-9])"
_EXTENSION = r"(?:\ ?(?:x|ext\.?)\ ?[0-9]{1,6})?"
_LAYOUTS = {
    Kind.CARD: (
        # No checksum: a mistyped number gives away as much.
        rf"{_FIRST}[0-9]{{4}}(?:(?:{_GAP}|\n)[0-9]{{4}}){{2}}(?:{_GAP}|\n)[0-9]{{3,7}}{_LAST}"
        rf"|{_FIRST}3[0-9]{{3}}{_GAP}[0-9]{{6}}{_GAP}[0-9]{{4,5}}{_LAST}"
        r"|(?<![0-9a-z.])[2-6][0-9]{14,15}(?![0-9a-z])"
        r"|(?:[0-9]{4}[\ -]?)?(?:[*x•]{4}[\ -]?){1,3}[0-9]{4}\b"
    ),
    Kind.PHONE: (
        rf"(?:(?<![0-9])\(?\+\ ?|{_FIRST}00)[1-9](?:[\ .()–-]{{0,3}}[0-9]){{7,14}}{_EXTENSION}"
        rf"|{_FIRST}(?:1{_GAP})?(?:\([0-9]{{3}}\){_GAP}?|[0-9]{{3}}(?:{_GAP}|/))"
        rf"[0-9]{{3}}{_GAP}?[0-9]{{4}}{_EXTENSION}{_LAST}"
        rf"|\([0-9]{{2,5}}\){_GAP}?[0-9](?:{_GAP}?[0-9]){{5,9}}{_LAST}"
    ),
    Kind.GOVERNMENT_ID: (
        rf"{_FIRST}(?:[0-9]{{3}}-[0-9]{{2}}-[0-9]{{4}}|[0-9]{{3}}(?:\.[0-9]{{3}}){{2}}-[0-9]{{2}})"
        rf"{_LAST}"
    ),
}
# A stretch of words that holds a digit or an IPv6 address, and the short words around it.
_STRETCH = regex.compile(
    r"(?:\b[A-Za-z]{2}\ )?[^\s0-9]{0,12}(?:[0-9]|::|:[A-Fa-f]{2}:)"
    r"(?:[^\s]|\s{1,2}(?=[^\s0-9]{0,5}[0-9]|[A-Z]{1,4}\b|[-–*]|ext))*+"
)
_WINDOW, _OVERLAP = 400, 80


class Numbers:
    def __init__(self) -> None:
        kinds: dict[EntityRecognizer, Kind] = {
            stock.CreditCardRecognizer(): Kind.CARD,
            stock.IbanRecognizer(): Kind.BANK,
            stock.CryptoRecognizer(): Kind.BANK,
            stock.IpRecognizer(): Kind.IP,
            stock.MacAddressRecognizer(): Kind.IP,
            stock.UkNinoRecognizer(): Kind.GOVERNMENT_ID,
            stock.EsNifRecognizer(supported_language="en"): Kind.GOVERNMENT_ID,
            stock.FiPersonalIdentityCodeRecognizer(supported_language="en"): Kind.GOVERNMENT_ID,
        }
        for kind, layout in _LAYOUTS.items():
            kinds[PatternRecognizer(kind, kind, patterns=[Pattern(kind, layout, SHAPED)])] = kind
        self._kinds = {each.supported_entities[0]: kind for each, kind in kinds.items()}
        self._analyzer = AnalyzerEngine(
            registry=RecognizerRegistry(list(kinds)),
            nlp_engine=NoOpNlpEngine([{"lang_code": "en", "model_name": "none"}]),
            default_score_threshold=LIKELY,
        )

    def find(self, text: str) -> Iterator[Span]:
        for stretch in _STRETCH.finditer(text):
            first, last = stretch.span()
            if last - first < 7:
                continue
            for start in range(first, max(last - _OVERLAP, first + 1), _WINDOW - _OVERLAP):
                window = text[start : min(start + _WINDOW, last)]
                for found in self._analyzer.analyze(window, "en", list(self._kinds)):
                    kind, score = self._kinds[found.entity_type], min(found.score, CERTAIN)
                    yield Span(start + found.start, start + found.end, kind, score)
