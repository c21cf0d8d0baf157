"""How a version did on its rubric's examples, the last time that they were tried."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

from evals.result import Evidence, Status
from evals.statistics.separation import Separation
from portal.rubrics.models import Example, Expectation, Version
from portal.rubrics.queries import accepted_examples
from portal.runs.models import Purpose, Result, Run, State

REQUIRED_STATUS: dict[str, Status] = {
    Expectation.PASS: Status.PASSED,
    Expectation.FAIL: Status.FAILED,
}


@dataclass(frozen=True)
class Tried:
    example: Example
    results: list[Result]
    earlier: list[Result]  # By the last version before this that was tried.

    @property
    def scores(self) -> list[float]:
        return _scores(self.results)

    @property
    def earlier_score(self) -> float | None:
        """Only if it differs."""
        before, now = _scores(self.earlier), self.scores
        return fmean(before) if before and now and abs(fmean(before) - fmean(now)) > 0.005 else None

    @property
    def telling(self) -> Result | None:
        """An attempt that went wrong, if any did."""
        return next(iter(self._unexpected(self.results) or self.results), None)

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return self.telling.value.evidence if self.telling else ()

    @property
    def outcome(self) -> str:
        return self._outcome(self.results)

    @property
    def earlier_outcome(self) -> str:
        return self._outcome(self.earlier)

    def _outcome(self, results: list[Result]) -> str:
        if not results:
            return "untried"
        if self.example.expect == Expectation.BORDERLINE:
            return "borderline"
        statuses = {result.status for result in self._unexpected(results)}
        return "right" if not statuses else "unscored" if statuses == {Status.UNSCORED} else "wrong"

    def _unexpected(self, results: list[Result]) -> list[Result]:
        required = REQUIRED_STATUS.get(self.example.expect)
        return [result for result in results if required and result.status != required]


def _scores(results: list[Result]) -> list[float]:
    return [result.score for result in results if result.score is not None]


@dataclass(frozen=True)
class Trial:
    run: Run | None
    earlier_version: Version | None
    examples: list[Tried]

    def having(self, outcome: str) -> list[Tried]:
        return [each for each in self.examples if each.outcome == outcome]

    @property
    def wrong(self) -> list[Tried]:
        return self.having("wrong")

    @property
    def mended(self) -> int:
        return sum(each.earlier_outcome == "wrong" for each in self.having("right"))

    @property
    def broken(self) -> int:
        return sum(each.earlier_outcome == "right" for each in self.wrong)

    @property
    def separation(self) -> Separation:
        passes, fails = (
            [score for each in self.examples if each.example.expect == e for score in each.scores]
            for e in REQUIRED_STATUS
        )
        return Separation(passes, fails)

    @property
    def is_mark_misplaced(self) -> bool:
        return any(each.scores for each in self.wrong)

    @property
    def obstacle(self) -> str:
        """What, about the examples, keeps the version from being approved."""
        if not REQUIRED_STATUS.keys() <= {each.example.expect for each in self.examples}:
            return "It needs at least one passing example and one counterexample."
        if self.wrong:
            example = self.wrong[0].example
            kind = "counterexample" if example.expect == Expectation.FAIL else "passing example"
            return f"It gets a {kind} wrong: {example}"
        if self.having("unscored"):
            return "An example was left unscored. Try them again."
        untried = [
            each for each in self.having("untried") if each.example.expect in REQUIRED_STATUS
        ]
        if untried or not self.run or self.run.state != State.DONE:
            return "The examples have yet to be tried on this version."
        return ""


def trial_of(version: Version) -> Trial:
    tries = Run.objects.filter(purpose=Purpose.EXAMPLES).select_related("judge", "project")
    run = tries.filter(versions=version).first()
    earlier_versions = version.rubric.versions.filter(number__lt=version.number)
    earlier_run = tries.filter(versions__in=earlier_versions, state=State.DONE).first()
    results = defaultdict[tuple[Run | None, int], list[Result]](list)
    for each in filter(None, (run, earlier_run)):
        for result in each.results.order_by("repeat"):
            results[each, result.transcript_id].append(result)
    examples = [
        Tried(each, results[run, each.transcript_id], results[earlier_run, each.transcript_id])
        for each in accepted_examples(version.rubric)
    ]
    return Trial(run, earlier_run.versions.get() if earlier_run else None, examples)
