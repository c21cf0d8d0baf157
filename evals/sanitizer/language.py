"""Notices a conversation in a language that the name model does not cover."""

from collections.abc import Collection, Iterable

import regex
from py3langid.langid import MODEL_FILE, LanguageIdentifier  # type: ignore[import-untyped]

from evals.sanitizer.detect.words import WORD, is_capitalised, is_ordinary
from evals.sanitizer.outcome import ModelUnavailableError
from evals.sanitizer.placeholders import PLACEHOLDER

_NOT_PROSE = regex.compile(rf"{PLACEHOLDER.pattern}|(?<![!-~])(?=[!-~]*?[0-9_/=@{{}}\\])[!-~]++")
_ENOUGH = 20  # Bytes of text. Less is a greeting or a name, whose language cannot be told.
_SAMPLE = 2000
_ODDS = 5  # How much likelier than any covered language another must be.


class Languages:
    def __init__(self, covered: Collection[str]) -> None:
        self._identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
        codes = {regex.split("[-_]", code.strip().lower())[0] for code in covered}
        self.covered = frozenset(codes - {""} or {"en"})
        if unknown := self.covered.difference(self._identifier.labels):
            raise ModelUnavailableError(
                f"TURNMARK_NER_LANGUAGES has unknown codes: {', '.join(sorted(unknown))}. "
                "Use ISO 639 codes, such as en, de or ja."
            )

    def is_uncovered(self, messages: Iterable[str]) -> bool:
        """Is a message, or are the short ones together, in none of the covered languages?"""
        samples = [prose for message in messages if (prose := self._doubtful(message))]
        for sample in dict.fromkeys([" ".join(samples)[:_SAMPLE], *samples]):
            if len(sample.encode()) >= _ENOUGH:
                chances = dict(self._identifier.rank(sample))
                if max(chances.values()) > _ODDS * max(chances[code] for code in self.covered):
                    return True
        return False

    def _doubtful(self, message: str) -> str:
        """The message's words, unless the dictionary shows English and that is covered."""
        words = WORD.findall(_NOT_PROSE.sub(" ", message[:_SAMPLE]))
        unknown = sum(
            len(word.encode())
            for word in words
            if not is_ordinary(word) and not (is_capitalised(word) and word.isascii())
        )
        is_english = unknown * 3 <= sum(map(len, words))
        return "" if is_english and "en" in self.covered else " ".join(words)
