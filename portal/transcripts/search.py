"""Search by words, parts of words and "quoted phrases", in any script, case and accent."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from django.db.models import Q
from django.utils.text import smart_split

from evals.conversation import Conversation, Turn
from evals.sanitizer.phrases import fold_word

_QUOTES = str.maketrans("“”„‘’", '"""\'\'')


def _fold(text: str) -> str:
    return fold_word(text.translate(_QUOTES))


def searched_texts(turn: Turn) -> tuple[str, ...]:
    # Every transcript of a bot has the same system prompt, which would match them all.
    return () if turn.role == "system" else (*turn.parts, *(c.name for c in turn.tool_calls))


def searchable(conversation: Conversation) -> str:
    texts = (text for turn in conversation.turns for text in searched_texts(turn))
    return "\n".join(" ".join(_fold(text).split()) for text in (conversation.id, *texts))


@dataclass(frozen=True)
class Search:
    wanted: tuple[str, ...] = ()
    unwanted: tuple[str, ...] = ()

    @classmethod
    def parse(cls, typed: str) -> Self:
        wanted: list[str] = []
        unwanted: list[str] = []
        # An apostrophe opens no phrase, so it is hidden from the splitter.
        for bit in smart_split(_fold(typed).replace("'", "\0")):
            negated = bool(re.match(r'-["\w]', bit)) and not bit[1].isdigit()
            if term := " ".join(bit[negated:].replace("\0", "'").strip('"').split()):
                (unwanted if negated else wanted).append(term)
        return cls(tuple(wanted), tuple(unwanted))

    @property
    def condition(self) -> Q:
        return Q(
            *(Q(search_text__contains=term) for term in self.wanted),
            *(~Q(search_text__contains=term) for term in self.unwanted),
        )

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        """Where the wanted terms occur in the text as it is shown."""
        if not self.wanted:
            return
        longest_first = sorted(self.wanted, key=len, reverse=True)
        pattern = "|".join(r"\s+".join(map(re.escape, term.split())) for term in longest_first)
        if text.isascii():
            yield from (match.span() for match in re.finditer(pattern, text.lower()))
        elif re.search(pattern, _fold(text)):
            folded = list(map(_fold, text))
            places = [place for place, letters in enumerate(folded) for _ in letters]
            for match in re.finditer(pattern, "".join(folded)):
                yield places[match.start()], places[match.end() - 1] + 1
