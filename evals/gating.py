"""Whether results let a build through. `evaluate` and the exported suite both decide by this."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from evals.result import Result, Status, Trouble

Expected = Literal["passed", "failed", "not_applicable"]

HELD = Result(
    status=Status.UNSCORED,
    trouble=Trouble.HELD,
    reason="This transcript is held until someone reviews its redaction, so nothing scored it.",
)


class Outcome(StrEnum):
    """Each outweighs those after it."""

    BROKEN = "broken"
    UNSCORED = "unscored"
    REPORTED = "reported"  # An unstable case missed its verdict.
    MET = "met"
    NOT_APPLICABLE = "not_applicable"

    @property
    def rank(self) -> int:
        return _RANKS[self]

    @property
    def exit_status(self) -> int:
        """Of a run in which this is the worst. If no rubric applies at all, the set-up is bad."""
        return {Outcome.BROKEN: 1, Outcome.NOT_APPLICABLE: 2, Outcome.UNSCORED: 3}.get(self, 0)


_RANKS = {outcome: rank for rank, outcome in enumerate(Outcome)}


@dataclass(frozen=True)
class Case:
    transcript: int  # Its number in the portal.
    name: str
    expect: Expected | None = None  # With no verdict on record, it must not fail.
    source: str = ""  # Whose verdict that is.
    unstable: bool = False

    def __str__(self) -> str:
        return self.name

    def outcome(self, status: str) -> Outcome:
        if status == Status.UNSCORED:
            return Outcome.UNSCORED
        if status == (self.expect or Status.PASSED):
            return Outcome.MET
        if status == Status.NOT_APPLICABLE and not self.expect:
            return Outcome.NOT_APPLICABLE
        return Outcome.REPORTED if self.unstable else Outcome.BROKEN

    def account(self, result: Result) -> str:
        """What happened and why, on one line that is safe to print."""
        happened = result.status.replace("_", " ")
        if result.trouble:
            happened += f" ({result.trouble.replace('_', ' ')})"
        elif result.score is not None:
            happened += f" at {result.score:.2f}"
        if self.expect and not result.trouble:
            happened = f"expected {self.expect.replace('_', ' ')} ({self.source}), got {happened}"
        if self.unstable and not result.trouble:
            happened = f"unstable, so only reported: {happened}"
        return one_line(f"{happened[0].upper()}{happened[1:]}. {result.reason}")


def one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if line.isprintable() else "".join(filter(str.isprintable, line))


def worst(outcomes: Iterable[Outcome]) -> Outcome:
    return min(outcomes, key=lambda outcome: outcome.rank, default=Outcome.NOT_APPLICABLE)
