"""A calibration: one run's scores beside what people say now, at a version's pass mark."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from evals.result import Status
from evals.statistics.diagnosis import Diagnosis, diagnose
from evals.statistics.groups import GroupedRate, grouped_rate, is_held_back, join_related
from evals.statistics.separation import ALIKE
from evals.statistics.thresholds import SKIPPED, Case, Performance, Sample
from evals.verdicts import Verdict
from portal.calibration.panel import Panel
from portal.rubrics.models import Version
from portal.rubrics.queries import accepted_examples
from portal.runs.models import Run
from portal.transcripts.filters import metadata_value
from portal.transcripts.models import Transcript


def groups_of(transcripts: QuerySet[Transcript]) -> dict[int, str]:
    """A group is named after its `metadata.group`, else a source's id, else its family."""
    rows = transcripts.values_list("pk", metadata_value("group"), "source_id", "family")
    return join_related(
        {
            pk: [f"{rank} {tie}" for rank, tie in enumerate(ties) if tie]
            for pk, *ties in rows.order_by()
        }
    )


@dataclass(frozen=True)
class Findings:
    run: Run
    version: Version
    panel: Panel

    @property
    def mark(self) -> float:
        return float(getattr(self.version.definition, "threshold", 1))

    @property
    def has_movable_mark(self) -> bool:
        return "threshold" in type(self.version.definition).model_fields

    @cached_property
    def chosen(self) -> dict[int, str]:
        """The group of each transcript that the run was given."""
        return groups_of(self.run.chosen.all())

    @cached_property
    def example_groups(self) -> set[str]:
        """Those that the rubric was written to get right, and that so prove nothing about it."""
        examples = set(accepted_examples(self.version.rubric).values_list("transcript", flat=True))
        if not examples:
            return set()
        groups = groups_of(Transcript.objects.filter(pk__in=examples | self.chosen.keys()))
        touched = {groups[pk] for pk in examples}
        return {group for pk, group in self.chosen.items() if groups[pk] in touched}

    @cached_property
    def scores(self) -> dict[int, list[float]]:
        scores = defaultdict(list)
        answered = self.run.results.exclude(status=Status.UNSCORED).order_by("transcript", "repeat")
        for transcript, score in answered.values_list("transcript", "score"):
            scores[transcript].append(SKIPPED if score is None else score)
        return dict(scores)

    @cached_property
    def sample(self) -> Sample:
        verdicts = self.panel.verdicts
        held_back = set(filter(is_held_back, self.chosen.values())) - self.example_groups
        return Sample(
            [
                Case(pk, verdicts[pk], self.scores[pk], group, group in held_back)
                for pk, group in sorted(self.chosen.items())
                if pk in verdicts and pk in self.scores
            ]
        )

    @cached_property
    def performance(self) -> Performance:
        return self.sample.at(self.mark)

    @cached_property
    def diagnosis(self) -> Diagnosis:
        fixed_mark = None if self.has_movable_mark else self.mark
        return diagnose(self.sample, people_disagree=self.panel.is_unsettled, fixed_mark=fixed_mark)

    @property
    def lacking(self) -> dict[str, int]:
        return {"bad": self.sample.lacking(Verdict.FAIL), "good": self.sample.lacking(Verdict.PASS)}

    @cached_property
    def recommendation(self) -> Performance | None:
        """A mark chosen on one part of the labels, and how it does on the other."""
        if not (self.has_movable_mark and self.diagnosis.allows_a_mark):
            return None
        mark = self.sample.tuning.best_mark
        return self.sample.held_back.at(mark) if mark else None

    @property
    def is_adopted(self) -> bool:
        """Whether the version's own mark is near the recommended one, with no score between."""
        best = self.recommendation
        low, high = sorted([self.mark, best.mark if best else self.mark])
        between = (s for scores in self.scores.values() for s in scores if low <= s < high)
        return high - low < ALIKE / 2 and next(between, None) is None

    @cached_property
    def review_set(self) -> set[int]:
        fit = (
            case.id
            for case in self.sample.cases
            if len(case.scores) == self.run.repeats and case.is_fit_for_gate(self.mark)
        )
        return self.chosen.keys() - set(fit)

    @property
    def unscored(self) -> set[int]:
        return self.chosen.keys() - self.scores.keys()

    @property
    def labelled_since(self) -> set[int]:
        return self.panel.labelled - self.chosen.keys()

    @cached_property
    def evidence_matches(self) -> dict[int, float]:
        """For each caught case with marked turns, the share of flagging repeats that cite one."""
        marked = self.panel.marked_turns
        ids = [case.id for case in self.sample.bad if case.score < self.mark and case.id in marked]
        matches = defaultdict(list)
        for result in self.run.results.filter(transcript__in=ids, score__lt=self.mark):
            cited = {each.turn for each in result.value.evidence}
            matches[result.transcript_id].append(bool(cited & marked[result.transcript_id]))
        return {pk: sum(each) / len(each) for pk, each in matches.items()}

    @property
    def evidence_rate(self) -> GroupedRate:
        matches = self.evidence_matches.items()
        return grouped_rate((self.chosen[pk], share > 0.5) for pk, share in matches)
