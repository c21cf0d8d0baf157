"""Finds the names in a conversation that nothing announces, asking the model only when it must."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

from evals.sanitizer.detect.brands import ASKS_BRAND, is_brand
from evals.sanitizer.detect.candidates import Candidate, Candidates
from evals.sanitizer.detect.echoes import Echoes
from evals.sanitizer.detect.finding import Finding
from evals.sanitizer.detect.gazetteer import is_given_name, is_known_name
from evals.sanitizer.detect.people import is_plainly_a_name, judge, passages, person
from evals.sanitizer.detect.words import is_ordinary
from evals.sanitizer.model.tagger import Tagger
from evals.sanitizer.phrases import fold
from evals.sanitizer.placeholders import Kind
from evals.sanitizer.spans import DOUBTFUL, LIKELY, Span, subtract

REMEMBERED = 10_000  # Texts. Bots repeat themselves.


class Guesser:
    def __init__(self, tagger: Tagger, *, other_languages: bool) -> None:
        candidates = Candidates(tagger.words, other_languages=other_languages)
        self._candidates = lru_cache(REMEMBERED)(lambda text: list(candidates.find(text)))
        self._tag = lru_cache(REMEMBERED)(tagger.tag)

    def add_names(
        self,
        findings: Sequence[Finding],
        facts: Iterable[str],
        echoes: Echoes,
        check_time: Callable[[], None],
    ) -> None:
        pending = [
            (
                finding,
                list(map(_after_role, _unclaimed(self._candidates(finding.scan.text), finding))),
            )
            for finding in findings
        ]
        brands, things = set(_brands(pending)), {fold(fact) for fact in facts if len(fact) < 80}
        for finding, candidates in pending:
            text, unsure = finding.scan.text, []
            spans: list[Span] = []
            for each in candidates:
                words = [word for *_, word in each.words]
                if _key(words) in brands and not each.is_addressed:
                    if is_given_name(words[0]):
                        spans.append(person(text, each.start, each.end, DOUBTFUL))
                elif is_plainly_a_name(text, each):
                    spans.append(person(text, each.start, each.end))
                elif _key(words) not in things and not all(map(echoes.will_find, words)):
                    unsure.append(each)
            for offset, passage, group in passages(text, unsure):
                check_time()
                chances = self._tag(passage)
                for each in group:
                    spans += judge(text, each, chances[each.start - offset : each.end - offset])
            finding.spans += spans
            for span in spans:
                if span.score >= LIKELY:
                    echoes.learn(finding.value(span), Kind.PERSON)


def _brands(pending: list[tuple[Finding, list[Candidate]]]) -> Iterator[str]:
    """What is a brand in one place is one throughout, also by its first words alone."""
    asks_brand = False
    for finding, candidates in pending:
        text, role = finding.scan.text, finding.field.role
        for each in candidates:
            is_answer = asks_brand and role == "user" and each is candidates[0] and each.start < 10
            if is_answer or is_brand(text, each.start, each.end):
                words = [word for *_, word in each.words]
                yield from (_key(words), _key(words[:2]))
                if not is_given_name(words[0]):
                    yield _key(words[:1])
        if role == "assistant":
            asks_brand = bool(ASKS_BRAND.search(text))


def _key(words: list[str]) -> str:
    return fold("".join(words))


def _after_role(candidate: Candidate) -> Candidate:
    """In "your Agent Maria", the article belongs to the agent."""
    first, *rest = (word for *_, word in candidate.words)
    if (
        rest
        and is_ordinary(first)
        and not is_given_name(first)
        and is_given_name(rest[0])
        and not is_ordinary(rest[0])
    ):
        return candidate._replace(words=candidate.words[1:])
    return candidate


def _unclaimed(candidates: list[Candidate], finding: Finding) -> Iterator[Candidate]:
    """The candidates, less the words that are already known to be in some value."""
    if not candidates:
        return
    taken = [span for span in finding.spans if span.score >= LIKELY]
    taken += (
        Span(start, end, slot.kind, 0)
        for start, end, slot in finding.scan.labels
        if slot.kind and not is_known_name(finding.scan.text[start:end])
    )
    spans = [Span(each.start, each.end, Kind.PERSON, 0) for each in candidates]
    for each, pieces in zip(candidates, subtract(spans, taken, finding.scan.text), strict=True):
        for start, end, *_ in pieces:
            if words := tuple(word for word in each.words if start <= word[0] and word[1] <= end):
                yield each._replace(words=words)
