"""A form field in which a person writes a conversation, or edits a copy of one."""

from collections.abc import Sequence
from typing import Any

from django import forms

from evals.conversation import RawConversation, Turn
from evals.readers import limits
from portal.transcripts.models import Transcript

SPEAKERS = {
    "user": "User",
    "assistant": "Assistant",
    "human": "Human agent",
    "system": "System",
    "tool": "Tool",
}
Row = dict[str, str]  # Its "source" is the index of the turn that it copies.


class TurnsWidget(forms.Widget):
    template_name = "transcripts/_turn_editor.html"
    use_fieldset = True
    original: Sequence[Turn] = ()

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[Row]:
        columns = ("speaker", "content", "source")
        cells = zip(*(data.getlist(f"{name}-{column}") for column in columns), strict=False)
        return [dict(zip(columns, row, strict=True)) for row in cells]

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        rows = [row | {"copied": self.copied(row)} for row in value or blank_rows()]
        return {"name": name, "rows": rows, "speakers": SPEAKERS}

    def copied(self, row: Row) -> Turn | None:
        index = int(row["source"][:9]) if row["source"].isdecimal() else len(self.original)
        return self.original[index] if index < len(self.original) else None


def blank_rows() -> list[Row]:
    return [{"speaker": speaker, "content": "", "source": ""} for speaker in ("user", "assistant")]


class ConversationField(forms.Field):
    """A copied turn keeps its tool calls and retrieved passages while its speaker is the same."""

    widget: Any = TurnsWidget

    def __init__(self, *, original: Transcript | None = None) -> None:
        super().__init__(label="Conversation")
        self.original = original
        self.widget.original = original.turns if original else ()
        self.initial = [
            {"speaker": "human" if t.human else t.role, "content": t.content, "source": str(index)}
            for index, t in enumerate(self.widget.original)
        ]

    def clean(self, value: list[Row]) -> RawConversation:
        turns = [turn for turn in map(self._turn, value) if any(turn.parts) or turn.tool_calls]
        if not any(turn.role in ("user", "assistant") for turn in turns):
            raise forms.ValidationError("Write at least one turn by the user or the assistant.")
        if len(turns) > limits.MAX_TURNS:
            raise forms.ValidationError(f"A conversation can have {limits.MAX_TURNS:,} turns.")
        if not self.original:
            return RawConversation(turns=tuple(turns))
        before = self.original.conversation
        return RawConversation(turns=tuple(turns), metadata=before.metadata, date=before.date)

    def _turn(self, row: Row) -> Turn:
        content = forms.CharField(required=False, max_length=limits.MAX_TURN_CHARACTERS).clean(
            row["content"].replace("\r\n", "\n")
        )
        speaker = forms.ChoiceField(choices=SPEAKERS).clean(row["speaker"])
        role = "assistant" if speaker == "human" else speaker
        copied = self.widget.copied(row)
        kept = dict(copied) if copied and copied.role == role else {}
        return Turn(**kept | {"role": role, "content": content, "human": speaker == "human"})
