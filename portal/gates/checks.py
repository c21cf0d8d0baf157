"""A finished run, held against what `evaluate` was asked to require of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from evals import result as values
from evals.gating import HELD, Case, Outcome, worst
from evals.statistics.rates import Rate, difference_interval
from portal.runs.comparison import Pairing
from portal.runs.models import Run
from portal.runs.queries import transcripts_of
from portal.runs.reports import Report, reports_of
from portal.transcripts.queries import settings_of
from portal.ui.templatetags.ui import counted

WORDS = {
    Outcome.MET: "passed",
    Outcome.BROKEN: "failed",
    Outcome.REPORTED: "unstable and only reported",
    Outcome.UNSCORED: "unscored",
    Outcome.NOT_APPLICABLE: "not applicable",
}
GATE_WORDS = WORDS | {Outcome.MET: "as expected", Outcome.BROKEN: "not as expected"}


@dataclass(frozen=True)
class Bar:
    """With neither a minimum nor a baseline, a single case that misses its verdict fails."""

    is_gate: bool = False
    min_pass_rate: float | None = None
    baseline: Run | None = None

    @property
    def is_tolerant(self) -> bool:
        return self.min_pass_rate is not None or self.baseline is not None


class Finding(NamedTuple):
    """A large run has very many, and few are ever put into words."""

    case: Case
    outcome: Outcome
    result_id: int
    seconds: float | None
    status: str
    score: float | None
    trouble: str
    reason: str

    @property
    def account(self) -> str:
        columns = {"status": self.status, "score": self.score, "reason": self.reason}
        result = values.Result.model_validate(columns | {"trouble": self.trouble or None})
        return self.case.account(result)


@dataclass(frozen=True)
class Check:
    """Of one rubric version."""

    report: Report
    bar: Bar
    cases: Sequence[Case]
    notes: Sequence[str]

    @cached_property
    def _repeats(self) -> list[Finding]:
        run, cases = self.report.run, {case.transcript: case for case in self.cases}
        # A transcript can become held after it was scored. Its words then stay inside.
        held = transcripts_of(run).filter(settings_of(run.project).held)
        held_ids = set(held.values_list("pk", flat=True))
        rows = self.report.results.order_by("transcript_id", "repeat").values_list(
            "transcript", "pk", "details__usage__seconds", "status", "score", "trouble", "reason"
        )
        withheld: list[Any] = [HELD.status, None, HELD.trouble, HELD.reason]
        findings = []
        stored: list[Any]
        for transcript, pk, seconds, *stored in rows:
            if case := cases.get(transcript):
                status, *rest = withheld if transcript in held_ids else stored
                findings.append(Finding(case, case.outcome(status), pk, seconds, status, *rest))
        return findings

    @cached_property
    def findings(self) -> list[Finding]:
        """Each case by its worst repeat. Regressions lead, and then the worst."""
        regressions = set(self._pairing.regressions if self._pairing else ())
        by_case: dict[int, Finding] = {}
        for finding in sorted(self._repeats, key=lambda each: each.outcome.rank):
            by_case.setdefault(finding.case.transcript, finding)
        return sorted(by_case.values(), key=lambda each: each.case.transcript not in regressions)

    @cached_property
    def counts(self) -> Counter[Outcome]:
        return Counter(finding.outcome for finding in self.findings)

    @cached_property
    def troubled(self) -> list[Finding]:
        return [each for each in self.findings if each.outcome.rank < Outcome.MET.rank]

    @cached_property
    def rate(self) -> Rate:
        """In a gate, of the stable cases that got their expected verdicts."""
        if not self.bar.is_gate:
            return self.report.rate
        stable = Counter(each.outcome for each in self.findings if not each.case.unstable)
        return Rate(stable[Outcome.MET], stable[Outcome.MET] + stable[Outcome.BROKEN])

    @cached_property
    def _pairing(self) -> Pairing | None:
        earlier = reports_of(self.bar.baseline) if self.bar.baseline else []
        version = self.report.version
        alike = [each for each in earlier if each.version.rubric_id == version.rubric_id]
        return Pairing(alike[-1], self.report) if alike else None

    @cached_property
    def shortfalls(self) -> list[str]:
        """Why this rubric fails the build."""
        if self.bar.is_tolerant:
            return [*self._below_minimum(), *self._below_baseline()]
        fault = "missed the expected verdict" if self.bar.is_gate else "failed"
        broken = self.counts[Outcome.BROKEN]
        return [f"{counted(broken, 'case')} {fault}."] if broken else []

    def _below_minimum(self) -> Iterator[str]:
        if self.rate and self.rate.value < (minimum := self.bar.min_pass_rate or 0):
            yield f"The pass rate, {self.rate.value:.1%}, is under the minimum of {minimum:.1%}."

    def _below_baseline(self) -> Iterator[str]:
        if not (self._pairing and self.rate):
            return
        baseline, before = str(self.bar.baseline).lower(), self._pairing.before.rate
        if regressions := len(self._pairing.regressions):
            yield f"{counted(regressions, 'case')} passed in {baseline} and failed now."
        if before and difference_interval(before, self.rate)[1] < 0:
            yield (
                f"The pass rate fell from {before.value:.1%} in {baseline} "
                f"to {self.rate.value:.1%}, which is beyond noise."
            )

    @property
    def outcome(self) -> Outcome:
        if self.shortfalls:
            return Outcome.BROKEN
        found = {finding.outcome for finding in self._repeats}
        return worst(Outcome.MET if each == Outcome.BROKEN else each for each in found)

    @property
    def tally(self) -> str:
        words = GATE_WORDS if self.bar.is_gate else WORDS
        return ", ".join(f"{n:,} {word}" for o, word in words.items() if (n := self.counts[o]))

    @property
    def remarks(self) -> list[str]:
        """The pass rate, and what decided the outcome."""
        if not self.rate:
            return []
        low, high = self.rate.interval
        rate = f"Pass rate {self.rate.value:.1%} (95% interval {low:.0%} to {high:.0%})."
        return [rate, *(self.shortfalls or self._cleared())]

    def _cleared(self) -> Iterator[str]:
        if self.bar.min_pass_rate is not None:
            yield f"That meets the minimum of {self.bar.min_pass_rate:.1%}."
        if self._pairing and (before := self._pairing.before.rate):
            yield (
                f"{self.bar.baseline} had {before.value:.1%}. No case has regressed since, "
                "and any fall is within noise."
            )
