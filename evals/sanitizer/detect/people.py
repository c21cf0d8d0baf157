"""Decides which candidates are people: by lists of names where they suffice, else by the model."""

from collections.abc import Iterator, Sequence

import numpy as np
import regex
from numpy.typing import NDArray

from evals.sanitizer.detect.candidates import Candidate
from evals.sanitizer.detect.facts import HIDDEN
from evals.sanitizer.detect.gazetteer import is_given_name, is_known_name
from evals.sanitizer.detect.words import PARTICLES, is_ordinary, is_proper
from evals.sanitizer.phrases import UNSPACED
from evals.sanitizer.placeholders import Kind
from evals.sanitizer.spans import DOUBTFUL, LIKELY, SHAPED, Span

_PLACED = regex.compile(
    r"(?i)(?<=\b(?:in|at|from|near|via|around|visit|visiting|(?:fly|flight|flying|go|going|trip"
    r"|travel) to) )"
)
_INSIDE = regex.compile(r"(?i)(?<=\b(?:in|near) )")
_MID_SENTENCE = regex.compile(r"(?<=[a-z] )")
_CLOSES = regex.compile(r"(?i)[,.!]|$| (?:please|and|here)\b")
_ON = regex.compile(r"(?i)(?<=\b(?:on|at) )")
_NUMBER = regex.compile(r" (?!(?:19|20)[0-9]{2})[0-9]{1,4}[a-z]?(?=[,.]?(?:$|\n| \p{Lu}))")
_AIRPORT = regex.compile(r" \([A-Z]{3}\)")
_PLACE_WORDS = frozenset(
    ("san", "santa", "santo", "sao", "são", "saint", "st", "los", "las", "rio")
)
_INITIAL_AFTER = regex.compile(r" (?![IA]\b)\p{Lu}(?=[.,!?]|$)")
_INITIALS_BEFORE = regex.compile(r"(?<=(?<!\S)((?:\p{Lu}\. ?){1,3}))")
_NEGLIGIBLE = 0.1
_UNSPACED = regex.compile(f"[{UNSPACED}]")


def is_plainly_a_name(text: str, candidate: Candidate) -> bool:
    first, *rest = (word for _, _, word in candidate.words)
    if not is_given_name(first) or first.lower() in _PLACE_WORDS or len(rest) > 3:
        return False
    if not all(is_known_name(word) or not is_ordinary(word) or len(word) == 1 for word in rest):
        return False
    if candidate.is_addressed:
        is_word = candidate.is_recased and is_ordinary(first)
        return not is_word or (is_proper(first) and bool(_CLOSES.match(text, candidate.end)))
    if not rest or is_ordinary(rest[-1]) or _PLACED.match(text, candidate.start):
        return False
    return is_known_name(rest[-1]) and (is_proper(first) or not is_ordinary(first))


def person(text: str, start: int, end: int, score: float = SHAPED) -> Span:
    """The name with the initials on either side of it."""
    if before := _INITIALS_BEFORE.match(text, start):
        start = before.start(1)
    if after := _INITIAL_AFTER.match(text, end):
        end = after.end()
    return Span(start, end, Kind.PERSON, score)


def passages(
    text: str, candidates: Sequence[Candidate]
) -> Iterator[tuple[int, str, list[Candidate]]]:
    """What the model is to read: its place in the text, its words, and the candidates in it."""
    groups: list[list[Candidate]] = []
    for candidate in candidates:
        if groups and candidate.start < groups[-1][-1].context[1]:
            groups[-1].append(candidate)
        else:
            groups.append([candidate])
    for group in groups:
        offset, end = group[0].context[0], group[-1].context[1]
        source = text[offset:end].replace(HIDDEN, " ")
        # The model learnt from newspapers, and misses a name in lower case or in capitals.
        is_shouted = source.isupper() and len(source.lower()) == len(source)
        shown = list(source.lower() if is_shouted else source)
        for candidate in group:
            for first, last, word in candidate.words:
                shown[first - offset : last - offset] = word
        yield offset, "".join(shown) + ".", group


def judge(text: str, candidate: Candidate, chances: NDArray[np.float32]) -> Iterator[Span]:
    """`chances` is what `Tagger.tag` gave for the candidate's characters."""
    offset, words = candidate.start, [word for _, _, word in candidate.words]
    if _UNSPACED.match(text, offset):
        marks = "".join("x" if chance > LIKELY else " " for chance in chances[:, 0])
        for match in regex.finditer("x+", marks):
            yield Span(offset + match.start(), offset + match.end(), Kind.PERSON, LIKELY)
        return
    scores = [
        _score(candidate, index, chances[start - offset : end - offset].mean(axis=0))
        for index, (start, end, _) in enumerate(candidate.words)
    ]
    if _is_street(text, candidate, chances.mean(axis=0)) and (
        number := _NUMBER.match(text, candidate.end)
    ):
        yield Span(offset, number.end(), Kind.ADDRESS, LIKELY)
        return
    first = last = peak = scores.index(max(scores))
    best = _in_context(text, candidate, scores[peak], chances.mean(axis=0))
    if best < _NEGLIGIBLE:
        return
    # A name takes in each neighbour that could be a part of it, so that no surname is left.
    while first and (
        _is_part(words[first - 1], scores[first - 1])
        or (first == peak and is_given_name(words[first - 1]) and not candidate.is_recased)
    ):
        first -= 1
    while last + 1 < len(words) and (
        _is_part(words[last + 1], scores[last + 1]) or is_known_name(words[last + 1])
    ):
        last += 1
    start, end = candidate.words[first][0], candidate.words[last][1]
    yield person(text, start, end, LIKELY if best > LIKELY else DOUBTFUL)


def _is_street(text: str, candidate: Candidate, chances: NDArray[np.float32]) -> bool:
    """With a number after it, would this be a street that no list of words knows?"""
    last = candidate.words[-1][2]
    is_named = chances[1] > LIKELY or (
        chances[0] + chances[1] > LIKELY and _ON.match(text, candidate.start)
    )
    return bool(is_named) and not (is_ordinary(last) or is_proper(last))


def _is_part(word: str, score: float) -> bool:
    return score > 0.25 or len(word) == 1 or word.lower() in PARTICLES or not is_ordinary(word)


def _score(candidate: Candidate, index: int, chances: NDArray[np.float32]) -> float:
    """The model's chance for one word, moved by what the lists and the dictionary know of it.

    A leak costs more than a lost word, so a word that means nothing else needs little to go.
    """
    word = candidate.words[index][2]
    person, place, other = map(float, chances)
    if len(word) == 1 or word.lower() in PARTICLES:
        return 0
    if is_ordinary(word):
        if is_given_name(word) and is_proper(word):
            return person * (2 if candidate.is_addressed else 1)
        if is_given_name(word) and not candidate.is_recased:
            return person * 0.9
        return person * (0.55 if is_known_name(word) and is_proper(word) else 0.45)
    if is_given_name(word):
        # It is a person unless the model takes it for a place or, standing alone, for a firm.
        is_full = any(not is_ordinary(each) for _, _, each in candidate.words[index + 1 :])
        if candidate.is_recased and len(word) < 5 and not is_full:
            return person * 1.5
        firm = 0 if is_full else other * (0.4 if candidate.is_recased else 0.6)
        return max(person * 3, 1 - place * 1.5 - firm)
    is_doubtful = candidate.is_recased or not candidate.is_in_english
    if is_doubtful and not is_known_name(word) and len(candidate.words) == 1:
        return person * (1 if candidate.is_addressed else 0.6)
    return person * 2.5


def _in_context(
    text: str, candidate: Candidate, score: float, chances: NDArray[np.float32]
) -> float:
    words = [word for _, _, word in candidate.words]
    person, place, other = map(float, chances)
    if _AIRPORT.match(text, candidate.end):
        return 0
    if _PLACED.match(text, candidate.start):  # Here only the model's own word counts.
        return min(score, person * (0.52 if _INSIDE.match(text, candidate.start) else 1.5))
    if len(words) > 1:
        is_name = place < LIKELY and not any(is_ordinary(w) or is_proper(w) for w in words)
    elif not (is_ordinary(words[0]) or is_proper(words[0])):
        is_name = words[0].istitle() and place + other < DOUBTFUL
    else:  # Nothing but a name explains the capital in "I gave Belle the key".
        is_name = is_given_name(words[0]) and is_proper(words[0]) and place + other < _NEGLIGIBLE
        is_name &= bool(_MID_SENTENCE.match(text, candidate.start))
    is_name &= candidate.is_in_english and not candidate.is_recased
    return max(score, SHAPED) if is_name else score
