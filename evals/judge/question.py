"""What is put to a judge, and what comes back."""

from dataclasses import dataclass
from typing import Any

from evals.result import Usage

Schema = dict[str, Any]


@dataclass(frozen=True)
class Question:
    name: str
    prompt: str  # It describes the JSON too, for providers that take no schema.
    schema: Schema

    @property
    def is_strict(self) -> bool:
        """OpenAI's strict mode takes no object whose keys are for the judge to choose."""
        return not any(
            part.get("additionalProperties") for part in self.schema["properties"].values()
        )


@dataclass(frozen=True)
class Answer:
    data: dict[str, Any]  # Unchecked: a provider may accept a schema and then ignore it.
    usage: Usage


def object_schema(**properties: Schema) -> Schema:
    """An object as strict mode wants it: every property required, and no others."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
