"""Names that nothing announces. The model reads each stretch that has a word that could be one."""

from collections.abc import Iterator
from string import ascii_lowercase
from typing import NamedTuple

import regex

from evals.sanitizer.detect.facts import HIDDEN
from evals.sanitizer.detect.words import (
    CALENDAR,
    FILLER,
    PARTICLES,
    TITLES,
    WORD,
    is_capitalised,
    is_ordinary,
    is_proper,
)
from evals.sanitizer.model.tagger import Tagger
from evals.sanitizer.phrases import UNSPACED
from evals.sanitizer.placeholders import Kind
from evals.sanitizer.spans import DOUBTFUL, LIKELY, Span

_SENTENCE = regex.compile(
    r"(?:[^\n.!?。]|(?<=\b\p{Lu}\p{Ll}?)\.|[.!?](?=[^\s.!?])){1,600}+[.!?。]?"
)
_IN_CODE_BEFORE = regex.compile(r"(?<=[a-z]\.(?=[a-z])|[0-9_/\\@#<$]|\w')")
_IN_CODE_AFTER = regex.compile(r"[0-9_@(=\\]|[./][a-z]|'t\b")
_OPENS = regex.compile(r"(?<=(?:^|[:\"“(|]|\s[-–])[\s*#>•\"'0-9.-]{0,8})")
_ADDRESSES = regex.compile(
    r"(?i)(?<=\b(?:hi|hello|hey|dear|thanks|thank you|bye|sorry|welcome|morning|afternoon|evening"
    r"|regards|cheers|sincerely|i'?m|i am|this is|it'?s|ask for|named|called|under"
    r"|(?:spoke|speak|speaking|talk|talked|talking|chatted|meet|meeting) (?:to|with)),? )"
)
_IS_UNSPACED = regex.compile(f"[{UNSPACED}]")
_CONTEXT = 6  # Words on each side of the candidates.


class Word(NamedTuple):
    start: int
    end: int
    shown: str  # As the model sees it: a name in lower case or capitals is beyond it.
    is_candidate: bool
    is_addressed: bool


class People:
    def __init__(self, tagger: Tagger, *, reads_unspaced: bool) -> None:
        self._tagger = tagger
        self._reads_unspaced = reads_unspaced

    def stretches(self, text: str) -> Iterator[list[Word]]:
        """The runs of words that the model has to read."""
        for sentence in _SENTENCE.finditer(text):
            matches = list(WORD.finditer(text, *sentence.span()))
            if all(self._is_plain(match[0]) for match in matches):
                continue
            words = self._words(text, matches)
            marked = [index for index, word in enumerate(words) if word.is_candidate]
            while marked:
                first = last = marked.pop(0)
                while marked and marked[0] - last <= 2 * _CONTEXT:
                    last = marked.pop(0)
                yield words[max(first - _CONTEXT, 0) : last + _CONTEXT + 1]

    def read(self, text: str, words: list[Word]) -> list[Span]:
        offset, end = words[0].start, words[-1].end
        shown = list(text[offset : end + 1].replace(HIDDEN, " "))
        for word in words:
            shown[word.start - offset : word.end - offset] = word.shown
        chances = self._tagger.tag("".join(shown))
        spans: list[Span] = []
        run: list[Word] = []
        best = 0.0
        for word in [*words, None]:
            person = named = 0.0
            if word:
                own = chances[word.start - offset : word.end - offset]
                if _IS_UNSPACED.match(word.shown):
                    marks = "".join("x" if chance > LIKELY else " " for chance in own[:, 0])
                    for match in regex.finditer("x+", marks if word.is_candidate else ""):
                        spans.append(
                            Span(*(word.start + at for at in match.span()), Kind.PERSON, LIKELY)
                        )
                    continue
                person, named = (max(column[0], column.mean()) for column in own.T)
            joins = word and run and regex.fullmatch(r"\.? ?", text[run[-1].end : word.start])
            belongs = word and _belongs(word, person, named)
            if run and not (joins and belongs):
                spans += _name(run, best)
                run, best = [], 0.0
            if word and belongs:
                run.append(word)
                best = max(best, person * _weight(word))
        return spans

    def _is_plain(self, word: str) -> bool:
        lower = word.lower()
        if lower in FILLER:
            return word not in ("Will", "May")
        return (
            word == lower
            and word in self._tagger.words
            and word.isascii()
            and not is_proper(word)
            and is_ordinary(word)
        )

    def _words(self, text: str, matches: list[regex.Match[str]]) -> list[Word]:
        unknown = [not is_ordinary(match[0]) for match in matches]
        is_english = sum(unknown) <= 4 or sum(unknown) * 2 < len(matches)
        is_shouted = len(matches) > 1 and all(match[0].isupper() for match in matches)
        words: list[Word] = []
        for index, match in enumerate(matches):
            word, lower = match[0], match[0].lower()
            addressed = False
            if self._is_plain(word) or len(word) == 1 or lower in TITLES:
                candidate = False
            elif _IS_UNSPACED.match(word):
                candidate = self._reads_unspaced
            elif _IN_CODE_BEFORE.match(text, match.start()) or _IN_CODE_AFTER.match(
                text, match.end()
            ):
                candidate = False
            else:
                addressed = bool(_ADDRESSES.match(text, match.start()))
                opens = not index or bool(_OPENS.match(text, match.start()))
                beside = any(
                    unknown[each] for each in (index - 1, index + 1) if 0 <= each < len(matches)
                )
                if lower in CALENDAR or lower in FILLER:
                    titled = index + 1 < len(matches) and is_capitalised(matches[index + 1][0])
                    candidate = (
                        is_proper(word)
                        and not lower.endswith("day")
                        and (addressed or (titled and is_capitalised(word)))
                    )
                elif is_capitalised(word):
                    candidate = unknown[index] or is_proper(word) or not opens
                elif not (word.islower() or word.isupper()):
                    candidate = False
                elif word.isupper() and len(word) < 4 and not (is_shouted or is_proper(word)):
                    candidate = False
                elif word.lower() == word.upper():  # A script without capitals.
                    candidate = self._reads_unspaced
                elif not is_english:
                    candidate = False
                elif unknown[index]:
                    candidate = (
                        is_proper(word) or beside or (len(word) > 2 and not self._is_typo(lower))
                    )
                else:
                    candidate = is_proper(word) and (
                        addressed or beside or lower not in self._tagger.words
                    )
            shown = word
            if candidate and not is_capitalised(word):
                shown = word.title()
            elif is_shouted and index and word != "I":
                shown = lower
            words.append(
                Word(
                    *match.span(), shown if len(shown) == len(word) else word, candidate, addressed
                )
            )
        return words

    def _is_typo(self, word: str) -> bool:
        """Is the word a common one with a letter dropped, added or swapped with the next?"""
        if len(word) > 20:
            return False
        splits = [(word[:cut], word[cut:]) for cut in range(len(word) + 1)]
        near = {left + letter + right for left, right in splits for letter in ascii_lowercase}
        near |= {left + right[1:] for left, right in splits if len(word) > 5}
        near |= {left + right[1:2] + right[:1] + right[2:] for left, right in splits}
        return not self._tagger.words.isdisjoint(near - {word})


def _belongs(word: Word, person: float, named: float) -> bool:
    if word.is_candidate:
        return person > 0.05 or (named > LIKELY and not is_ordinary(word.shown))
    lower = word.shown.lower()
    if lower in PARTICLES or (len(lower) == 1 and lower not in FILLER):
        return True
    return (
        person > LIKELY and lower not in TITLES and is_capitalised(word.shown) and is_proper(lower)
    )


def _weight(word: Word) -> float:
    """A leak costs more than a lost word, most of all where the word means nothing else."""
    if not word.is_candidate:
        return 0
    return (1 if is_ordinary(word.shown) else 2.5) * (2 if word.is_addressed else 1)


def _name(run: list[Word], chance: float) -> list[Span]:
    while run and not run[-1].is_candidate and not is_capitalised(run[-1].shown):
        run = run[:-1]
    while run and run[0].shown.islower():
        run = run[1:]
    if not run or chance < 0.1:
        return []
    return [Span(run[0].start, run[-1].end, Kind.PERSON, LIKELY if chance > LIKELY else DOUBTFUL)]
