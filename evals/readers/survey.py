"""A first pass over the files, for what must be known before any conversation is given out.

It reads only the start of a file of whole conversations. Rows and spans are read to the end, to
learn where each conversation's last part lies, so that the second pass can hold few at a time.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice

from evals.readers import dates, limits
from evals.readers.choices import AmbiguousError, Choices, Question, ask_dates, ask_speaker
from evals.readers.drafts import Draft, Failure, Piece, Span
from evals.readers.fields import folded, text
from evals.readers.finishing import Roles
from evals.readers.formats import plain_text
from evals.readers.outcomes import UnreadableError
from evals.readers.speakers import cast, meaning

SAMPLE = 50
RECURRING = 3  # A strange speaker in fewer whole conversations than this marks them as bad records.
PREVIEW_ROWS = 8


class Survey:
    def __init__(self, choices: Choices) -> None:
        self._choices = choices
        self._sessions: dict[str, str] = {}  # By trace.
        self._parts: Counter[str] = Counter()  # By conversation.
        self._spans: Counter[str] = Counter()  # By trace.
        self._company: dict[str, dict[str, None]] = defaultdict(dict)  # Speakers, by file.
        self._orders: dict[str, set[frozenset[bool]]] = defaultdict(set)  # By file.
        self._examples: dict[str, tuple[str, str, str]] = {}  # By speaker.
        self._strangers: Counter[str] = Counter()
        self._with_bot: set[str] = set()  # Files.
        self._in_prose: set[str] = set()
        self._unclear_columns: AmbiguousError | None = None
        self._found = False

    def look_at(self, pieces: Iterable[Piece]) -> None:
        """Take in one file, zip member or sheet."""
        whole = 0
        has_parts = False
        for piece in pieces:
            if not isinstance(piece, Failure) and (orders := dates.orders(piece.when)) is not None:
                self._orders[piece.file].add(frozenset(orders))
            match piece:
                case Failure(error=AmbiguousError() as error):
                    self._unclear_columns = self._unclear_columns or error
                case Span():
                    self._found = has_parts = True
                    self._spans[piece.trace] += 1
                    # A library deep in the trace may make up a conversation id of its own.
                    if piece.session and (not piece.parent or piece.trace not in self._sessions):
                        self._sessions[piece.trace] = piece.session
                case Draft():
                    self._note(piece)
                    whole += not piece.part_of
                    has_parts = has_parts or bool(piece.part_of)
                    if whole == SAMPLE and not has_parts and self._can_stop(piece):
                        return

    def conclude(self) -> Counter[str]:
        """Ask what is unclear, or give the number of parts under each key."""
        if self._unclear_columns and not self._found and not self._strangers:
            raise self._unclear_columns
        if questions := list(islice(self._questions(), limits.MAX_QUESTIONS + 1)):
            if len(questions) > limits.MAX_QUESTIONS:
                raise UnreadableError(
                    f"More than {limits.MAX_QUESTIONS} speakers have names that are not roles. "
                    "Add a column or a field that gives each message's role."
                )
            rows = sorted(self._examples.values(), key=lambda row: meaning(row[0]) is not None)
            shown = rows[: max(PREVIEW_ROWS, len(questions))]
            raise AmbiguousError(questions, [("Speaker", "Message", "Date"), *shown])
        for file, company in self._company.items():
            certain = [name for name in company if meaning(name) != "agent"]
            if "assistant" in cast(certain, self._choices.speakers).values():
                self._with_bot.add(file)
        for trace, count in self._spans.items():
            self._parts[self._trace_key(trace)] += count
        self._spans.clear()
        return self._parts

    def key_of(self, piece: Draft | Span) -> str:
        if isinstance(piece, Draft):
            return piece.part_of
        if piece.session:
            self._sessions.setdefault(piece.trace, piece.session)
        return self._trace_key(piece.trace)

    def session_of(self, span: Span) -> str:
        return self._sessions.get(span.trace, "")

    def roles_in(self, draft: Draft) -> Roles:
        names = {message.speaker for message in draft.messages}
        if draft.file in self._with_bot:
            names.add("assistant")  # Then an "agent" is human, even where the bot never spoke.
        return cast(names, self._choices.speakers)

    def date_of(self, piece: Draft | Span) -> datetime | None:
        if isinstance(piece.when, datetime):
            return piece.when
        orders = dates.orders(piece.when) or {False}
        day_first = orders.pop() if len(orders) == 1 else self._day_first(piece.file)
        return None if day_first is None else dates.parse(piece.when, day_first)

    def _trace_key(self, trace: str) -> str:
        return f"session {self._sessions[trace]}" if trace in self._sessions else f"trace {trace}"

    def _note(self, draft: Draft) -> None:
        names = dict.fromkeys(message.speaker for message in draft.messages)
        for message in draft.messages:
            if message.speaker not in self._examples and len(self._examples) < 1000:
                row = (message.speaker, message.content[:200], text(draft.when))
                self._examples[message.speaker] = row
        if draft.part_of:
            self._parts[draft.part_of] += 1
            self._company[draft.file] |= names
            self._found = True
            return
        if {"agent", "assistant"} <= set(map(meaning, names)):
            self._company[draft.file] |= {name: None for name in names if meaning(name)}
        roles = cast(names, self._choices.speakers)
        strangers = [name for name, role in roles.items() if role is None]
        self._strangers.update(strangers)
        self._found = self._found or not strangers
        if draft.format == plain_text.FORMAT:
            self._in_prose.update(strangers)

    def _can_stop(self, draft: Draft) -> bool:
        return draft.file not in self._orders and draft.format != plain_text.FORMAT

    def _day_first(self, file: str) -> bool | None:
        """The file's own evidence settles it; failing that, the answer does."""
        seen = self._orders.get(file, set())
        certain = {day_first for orders in seen if len(orders) == 1 for day_first in orders}
        if len(certain) == 1:
            return certain.pop()
        return self._choices.day_first

    def _questions(self) -> Iterator[Question]:
        names = [n for n, count in self._strangers.items() if count >= RECURRING or not self._found]
        for company in self._company.values():
            names += [n for n, role in cast(company, self._choices.speakers).items() if not role]
        for name in {folded(name) or name: name for name in names}.values():
            yield ask_speaker(name, in_prose=name in self._in_prose)
        unsure = (file for file, seen in self._orders.items() if {True, False} in seen)
        if any(self._day_first(file) is None for file in unsure):
            yield ask_dates()
