"""The assistant must call a tool with given arguments, or tools in a given order."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from pydantic import JsonValue

from evals.conversation import Turn
from evals.result import Evidence, Result
from evals.rubric import ToolCallRubric, ToolOrderRubric
from evals.scoring.checks.outcome import decided
from evals.scoring.evidence import MAX_EVIDENCE
from evals.scoring.filters import has_value


@dataclass(frozen=True)
class _Call:
    name: str
    arguments: str
    evidence: Evidence

    @property
    def opening(self) -> str:
        return f"In turn {self.evidence.turn + 1} the assistant calls {self.name}"

    def argument(self, path: str) -> JsonValue:
        """A dotted path reaches into nested arguments."""
        with suppress(ValueError, RecursionError, LookupError, TypeError, AttributeError):
            value = json.loads(self.arguments)
            for key in [path] if path in value else path.split("."):
                value = value[key]
            return value  # type: ignore[no-any-return]
        return None


def check_call(rubric: ToolCallRubric, turns: Sequence[Turn]) -> Result:
    calls = [call for call in _calls(turns) if call.name.casefold() == rubric.tool.casefold()]
    if not calls:
        return decided(f"The assistant never calls {rubric.tool}.", _end(turns), passed=False)

    def lacking(call: _Call) -> list[str]:
        wanted = rubric.arguments.items()
        return [f"{k} = “{v}”" for k, v in wanted if not has_value(call.argument(k), v)]

    nearest = min(calls, key=lambda call: len(lacking(call)))
    if missed := lacking(nearest):
        reason = f"{nearest.opening}, but not with {' and '.join(missed)}."
        return decided(reason, *(call.evidence for call in calls[:MAX_EVIDENCE]), passed=False)
    return decided(f"{nearest.opening}, as required.", nearest.evidence, passed=True)


def check_order(rubric: ToolOrderRubric, turns: Sequence[Turn]) -> Result:
    wanted = [tool.casefold() for tool in rubric.tools]
    made: list[Evidence] = []
    for call in _calls(turns):
        name, step = call.name.casefold(), len(made)
        if name in wanted[step : step + 1]:
            made.append(call.evidence)
        elif name in wanted[step:] and name not in wanted[:step]:
            reason = f"{call.opening} before it has called {rubric.tools[step]}."
            return decided(reason, call.evidence, passed=False)
    if len(made) < len(wanted):
        since = f" after {rubric.tools[len(made) - 1]}" if made else ""
        reason = f"The assistant never calls {rubric.tools[len(made)]}{since}."
        return decided(reason, *made, _end(turns), passed=False)
    reason = f"The assistant calls {', then '.join(rubric.tools)}, as required."
    return decided(reason, *made, passed=True)


def _calls(turns: Sequence[Turn]) -> list[_Call]:
    return [
        _Call(call.name, call.arguments, Evidence(turn=index, part=part, span=span))
        for index, turn in enumerate(turns)
        if not turn.human
        for part, call in enumerate(turn.tool_calls, 1)
        for span in [(0, len(call.arguments)) if call.arguments else None]
    ]


def _end(turns: Sequence[Turn]) -> Evidence:
    """The bot's last turn, by which a missing call was due."""
    own = (i for i, turn in enumerate(turns) if turn.role == "assistant" and not turn.human)
    return Evidence(turn=max(own))
