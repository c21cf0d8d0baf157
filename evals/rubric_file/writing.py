"""From rubrics to YAML that reads back the same."""

from collections.abc import Iterable
from typing import Any

import yaml

from evals.rubric_file.values import Example, RubricFile


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        # YAML reads these as line breaks, and only double quotes keep them as they are.
        has_rare_break = any(character in data for character in "\x85\u2028\u2029")
        style = '"' if has_rare_break else "|" if "\n" in data else None
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_Dumper.add_representer(str, _Dumper.represent_str)


def dump(files: Iterable[RubricFile[Any]]) -> str:
    """One YAML document for each rubric."""
    return as_yaml(map(_document, files))


def as_yaml(documents: Iterable[Any]) -> str:
    return yaml.dump_all(documents, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)


def _document(file: RubricFile[Any]) -> dict[str, Any]:
    fields = file.rubric.model_dump(mode="json", exclude_defaults=True)
    # The numbers that decide a verdict are spelled out, so that a changed default changes no file.
    fields |= file.rubric.model_dump(include={"threshold", "window"})
    examples = {"examples": list(map(_example, file.examples))} if file.examples else {}
    return {"name": file.name, "kind": file.rubric.kind} | fields | examples


def _example(example: Example[Any]) -> dict[str, Any]:
    fields = {
        "expect": example.expect,
        "note": example.note,
        "evidence": list(example.evidence),
        "model_written": example.model_written,
        "id": example.conversation.id,
        "metadata": example.conversation.metadata,
        "messages": [turn.as_message() for turn in example.conversation.turns],
    }
    return {key: value for key, value in fields.items() if value}
