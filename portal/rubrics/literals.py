"""An exact check cannot look for text that the sanitizer takes out of every transcript."""

from collections.abc import Callable, Sequence

from django.core.exceptions import ValidationError

from evals.conversation import RawConversation, Turn
from evals.rubric import Rubric
from evals.sanitizer.outcome import Sanitized
from evals.sanitizer.placeholders import PLACEHOLDER
from portal.accounts.models import Project

Sanitize = Callable[[Project, Sequence[RawConversation]], list[Sanitized]]


def refuse_lost_literals(project: Project, definition: Rubric, sanitize: Sanitize) -> None:
    literals = list(dict.fromkeys(definition.literals))
    raws = [RawConversation(turns=(Turn(role="assistant", content=text),)) for text in literals]
    problems = [
        f"“{literal}” could never match, because transcripts show it as “{shown}”. Write "
        f"“{_unnumbered(shown)}” to match any such value, or have an admin "
        "add it to the terms that the redaction policy always keeps."
        for literal, sanitized in zip(literals, sanitize(project, raws), strict=True)
        if (shown := sanitized.conversation.turns[0].content) != literal
    ]
    if problems:
        raise ValidationError(problems)


def _unnumbered(text: str) -> str:
    return PLACEHOLDER.sub(r"<\g<kind>>", text)
