"""YAML read as people mean it: `no`, `007` and `4:30` are text, and nothing is silently dropped."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import yaml

from evals.rubric_file.values import RubricFileError

MAX_BYTES = 20_000_000
MAX_NESTING = 50
MAX_VALUES = 500_000

# Under these keys the names are the author's own, and numbers and booleans keep their type.
# A version such as 2.10 stays text, as a number would lose its last digit.
_DATA_KEYS = ("metadata", "arguments")
_JSON_SCALAR = re.compile(
    r"true|false|-?(0|[1-9][0-9]{0,99})(\.(0|[0-9]*[1-9])(e[-+][0-9]{1,2})?)?"
)
_CUT_BY_A_HASH = re.compile(r" #[^\s#]")
_NULL = "tag:yaml.org,2002:null"


@dataclass(frozen=True)
class Document:
    value: Any
    node: yaml.Node

    def line(self, path: Iterable[str | int]) -> int:
        """The line of the value at this path or, if there is none, of its nearest parent."""
        node, mark = self.node, self.node.start_mark
        for step in path:
            if isinstance(node, yaml.MappingNode):
                for key, value in node.value:
                    if identifier(key.value) == step:
                        node, mark = value, key.start_mark
            elif isinstance(node, yaml.SequenceNode) and step in range(len(node.value)):
                node = node.value[step]
                mark = node.start_mark
        return mark.line + 1


def identifier(text: str) -> str:
    """Takes "Applies when" and "applies-when" for applies_when."""
    return re.sub(r"[\s-]+", "_", text.strip().lower())


def read_documents(data: bytes) -> list[Document]:
    if len(data) > MAX_BYTES:
        raise RubricFileError(f"The file is over {MAX_BYTES // 10**6} MB. Split it.")
    try:
        text = data.decode(json.detect_encoding(data))
        _check_nesting(text)
        nodes = list(yaml.compose_all(text, yaml.CSafeLoader))
    except (UnicodeError, yaml.reader.ReaderError):
        raise RubricFileError("The file is not plain text. Save it as YAML in UTF-8.") from None
    except yaml.MarkedYAMLError as error:
        cause = (
            "this is not valid YAML. Indent with spaces, not tabs, and put quotes around "
            "text that holds a colon or starts with a symbol"
        )
        raise _error(error.problem_mark, cause) from None
    builder = _Builder(text)
    return [Document(builder.build(node), node) for node in nodes if node.tag != _NULL]


def _check_nesting(text: str) -> None:
    # Composing recurses in C, where running out of stack kills the process.
    depth = 0
    for event in yaml.parse(text, yaml.CSafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_NESTING:
            raise _error(event.start_mark, f"values are nested more than {MAX_NESTING} deep")


class _Builder:
    """Counts as it goes, since a few aliases can stand for billions of values."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._values = self._characters = 0

    def build(self, node: yaml.Node, *, is_data: bool = False, depth: int = 0) -> Any:
        self._values += 1
        self._characters += len(node.value)
        if self._values > MAX_VALUES or self._characters > MAX_BYTES or depth > MAX_NESTING:
            raise _error(node.start_mark, "the file holds too much. Split it, or use fewer aliases")
        if isinstance(node, yaml.ScalarNode):
            return self._scalar(node, is_data)
        if isinstance(node, yaml.SequenceNode):
            return [self.build(item, is_data=is_data, depth=depth + 1) for item in node.value]
        return self._mapping(node, is_data, depth)

    def _scalar(self, node: yaml.ScalarNode, is_data: bool) -> Any:
        if "\0" in node.value:
            raise _error(node.start_mark, "text cannot hold a null character")
        if node.style:
            return node.value
        if _CUT_BY_A_HASH.match(self._text, node.end_mark.index):
            raise _error(node.end_mark, "# starts a comment. Put quotes around text that holds one")
        if node.tag == _NULL:
            return None
        is_typed = is_data and _JSON_SCALAR.fullmatch(node.value)
        return json.loads(node.value) if is_typed else node.value

    def _mapping(self, node: yaml.Node, is_data: bool, depth: int) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        mapping: dict[str, Any] = {}
        for key, value in node.value:
            is_in_braces = getattr(node, "flow_style", False)
            if not isinstance(key.value, str) or (is_in_braces and _is_absent(value)):
                cause = "put quotes around text that holds a comma, a bracket or a brace"
                raise _error(key.start_mark, cause)
            self._characters += len(key.value)
            name = key.value if is_data else identifier(key.value)
            if name in mapping:
                raise _error(key.start_mark, "this key is given twice. Is a dash or --- missing?")
            built = self.build(value, is_data=is_data or name in _DATA_KEYS, depth=depth + 1)
            if key.tag.endswith(":merge") and isinstance(built, dict):
                merged |= built
            elif built is not None or is_data:
                mapping[name] = built
        return merged | mapping


def _is_absent(node: yaml.Node) -> bool:
    return node.tag == _NULL and not node.value


def _error(mark: Any, cause: str) -> RubricFileError:
    return RubricFileError(f"Line {mark.line + 1}: {cause}{'' if cause[-1] == '?' else '.'}")
