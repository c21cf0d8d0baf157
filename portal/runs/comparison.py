"""Two runs side by side: what changed in their results, and what could have caused it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from evals.statistics.rates import Rate, chance_of_imbalance, difference_interval
from portal.runs import queries
from portal.runs.models import Purpose, Run
from portal.runs.reports import Report, rate_of, reports_of, versions_of
from portal.transcripts.filters import metadata_value

BOT_VERSION = "bot_version"
SIGNIFICANCE = 0.05
# With fewer of their transcripts in common, two runs are compared as separate samples.
SHARE_IN_COMMON = 0.5


@dataclass(frozen=True)
class Pairing:
    """One rubric in both runs."""

    before: Report
    after: Report

    @cached_property
    def _shares(self) -> tuple[dict[int, float], dict[int, float]]:
        before, after = self.before.shares, self.after.shares
        if self.before.run.purpose == self.after.run.purpose == Purpose.LIVE:
            # Each playing of a script is a new transcript, of the same family.
            now = dict(self.after.run.chosen.values_list("family", "pk"))
            then = dict(self.before.run.chosen.values_list("pk", "family"))
            before = {now.get(then[pk], pk): share for pk, share in before.items()}
        return before, after

    @cached_property
    def common(self) -> list[int]:
        before, after = self._shares
        return sorted(before.keys() & after.keys())

    @property
    def is_paired(self) -> bool:
        return bool(self.common) and len(self.common) >= SHARE_IN_COMMON * min(
            map(len, self._shares)
        )

    @cached_property
    def rates(self) -> list[Rate]:
        chosen = (
            [s[pk] for pk in self.common] if self.is_paired else s.values() for s in self._shares
        )
        return list(map(rate_of, chosen))

    @cached_property
    def regressions(self) -> list[int]:
        before, after = self._shares
        return [pk for pk in self.common if before[pk] > 0.5 >= after[pk]]

    @cached_property
    def fixes(self) -> list[int]:
        before, after = self._shares
        return [pk for pk in self.common if after[pk] > 0.5 >= before[pk]]

    @property
    def change(self) -> float:
        before, after = self.rates
        return after.value - before.value

    @property
    def is_beyond_noise(self) -> bool:
        if self.is_paired:
            return chance_of_imbalance(len(self.regressions), len(self.fixes)) < SIGNIFICANCE
        low, high = difference_interval(*self.rates)
        return not low <= 0 <= high


def pairings(before: Run, after: Run) -> list[Pairing]:
    earlier = {report.version.rubric_id: report for report in reports_of(before)}
    later = {report.version.rubric_id: report for report in reports_of(after)}
    return [Pairing(earlier[rubric], later[rubric]) for rubric in later if rubric in earlier]


def _bot_versions(run: Run) -> str:
    versions = queries.transcripts_of(run).values_list(metadata_value(BOT_VERSION), flat=True)
    return ", ".join(sorted(filter(None, versions.distinct()[:10]))) or "not recorded"


def _judge(run: Run) -> str:
    settings = run.judge_settings
    if not run.judge:
        return "none"
    return f"{settings['model']} at {settings['url']}" if settings["url"] else settings["model"]


_ASPECTS: dict[str, Callable[[Run], str]] = {
    "Rubrics": lambda run: ", ".join(map(str, versions_of(run))),
    "Judge": _judge,
    "Transcripts": lambda run: run.subject,
    "Bot version": _bot_versions,
    "Inherited fields": lambda run: (
        "; ".join(map(": ".join, run.inherited_fields.items())) or "none"
    ),
    "Human agents": lambda run: "scored" if run.score_humans else "context only",
    "Repeats": lambda run: str(run.repeats),
    "DeepEval": lambda run: run.deepeval_version,
}


def aspects(before: Run, after: Run) -> list[tuple[str, str, str]]:
    return [(name, describe(before), describe(after)) for name, describe in _ASPECTS.items()]
