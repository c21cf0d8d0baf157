"""Takes a conversation apart into its strings, and puts it together again after they change."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from itertools import count
from typing import Any

from evals.conversation import Conversation, RawConversation, Role, ToolCall, Turn
from evals.sanitizer.reading import splice, storable

_JSON_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*+:)?|-?[0-9][0-9.eE+-]*+|[{}\[\]]')
_Render = Callable[[], str]


class Form(Enum):
    MESSAGE = auto()  # What someone said in the dialogue.
    VALUE = auto()  # A JSON string or a retrieved passage.
    NUMBER = auto()  # A JSON number.
    KEY = auto()  # A JSON key.
    LINK = auto()  # A tool's name or a call's id, which tie turns together.
    SOURCE_ID = auto()


@dataclass(slots=True, eq=False, repr=False)
class Field:
    text: str
    form: Form
    role: Role | None = None
    key: str = ""  # The JSON key above the value,
    parent: str = ""  # the key above that,
    record: int = 0  # and which object holds it.

    def render(self) -> str:
        return self.text


class Fields:
    """Every string of a conversation, in reading order. Edit `text`, then call `assemble`."""

    def __init__(self, source: RawConversation | Conversation) -> None:
        self.all: list[Field] = []
        self._shared: dict[tuple[str, Form], Field] = {}
        self._records = count(1)
        self._turns = [self._turn(turn) for turn in source.turns]
        self._metadata = self._json(json.dumps(source.metadata), Field("", Form.VALUE))
        self._id = self._share(source.id, Form.SOURCE_ID)
        self._date = source.date

    def assemble(self) -> Conversation:
        return Conversation(
            id=self._id.text,
            turns=tuple(render() for render in self._turns),
            metadata=json.loads(self._metadata(), object_pairs_hook=_keeping_duplicates),
            date=self._date,
        )

    def _turn(self, turn: Turn) -> Callable[[], Turn]:
        content = self._text(Field(storable(turn.content), Form.MESSAGE, turn.role))
        calls = [
            (
                self._share(call.name, Form.LINK),
                self._text(Field(storable(call.arguments), Form.VALUE, parent=call.name)),
                self._share(call.id, Form.LINK),
            )
            for call in turn.tool_calls
        ]
        passages = [self._text(Field(storable(t), Form.VALUE)) for t in turn.retrieval_context]
        answers = self._share(turn.tool_call_id, Form.LINK)
        if turn.name and turn.role != "tool":  # Then it is the speaker's name.
            key = "user name" if turn.role == "user" or turn.human else "speaker"
            self.all.append(name := Field(storable(turn.name), Form.VALUE, key=key))
        else:
            name = self._share(turn.name, Form.LINK)
        return lambda: Turn(
            role=turn.role,
            content=content(),
            tool_calls=tuple(ToolCall(name=n.text, arguments=a(), id=i.text) for n, a, i in calls),
            tool_call_id=answers.text,
            name=name.text,
            retrieval_context=tuple(render() for render in passages),
            human=turn.human,
        )

    def _share(self, text: str, form: Form) -> Field:
        if (text, form) not in self._shared:
            self._shared[text, form] = field = Field(storable(text), form)
            self.all.append(field)
        return self._shared[text, form]

    def _text(self, field: Field) -> _Render:
        if _is_json(field.text):
            return self._json(field.text, field)
        self.all.append(field)
        return field.render

    def _json(self, source: str, outer: Field) -> _Render:
        """Split JSON at its tokens, so that whatever is not replaced stays byte for byte."""
        leaves: list[tuple[int, int, str, _Render]] = []
        key, parent, record = outer.key or outer.parent, "", 0
        above: list[tuple[str, str, int]] = []
        for match in _JSON_TOKEN.finditer(source):
            token = match[1] or match[0]
            if token in "{[":
                above.append((key, parent, record))
                if token == "{":
                    parent, record = key, next(self._records)
            elif token in "}]":
                key, parent, record = above.pop()
            else:
                quoted = match[1] is not None
                text = json.loads(token, strict=False) if "\\" in token else token.strip('"')
                render: _Render
                if match[2]:
                    key = text
                    render = self._share(text, Form.KEY).render
                else:
                    form = Form.VALUE if quoted else Form.NUMBER
                    render = self._text(Field(storable(text), form, None, key, parent, record))
                leaves.append((match.start(), match.start() + len(token), text, render))
        return lambda: splice(
            source,
            (
                (start, end, json.dumps(new, ensure_ascii=False))
                for start, end, old, render in leaves
                if (new := render()) != old
            ),
        )


def _is_json(text: str) -> bool:
    if not text.lstrip().startswith(("{", "[", '"{', '"[')):
        return False
    try:
        json.loads(text, parse_int=str, strict=False)
    except (ValueError, RecursionError):
        return False
    return True


def _keeping_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Two keys can become one placeholder, and neither may lose its value."""
    result: dict[str, Any] = {}
    for position, (key, value) in enumerate(pairs, 1):
        result[f"{key} ({position})" if key in result else key] = value
    return result
