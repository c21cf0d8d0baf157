"""The verdict that each transcript must get, for `evaluate --gate` and the exported suite alike."""

from collections import Counter
from typing import Any

from django.db.models import Count, Q, QuerySet

from evals.gating import Case, Expected
from evals.result import Status
from evals.verdicts import Verdict
from portal.accounts.models import Project
from portal.calibration.queries import review_set, settled_verdicts
from portal.judges.models import Judge
from portal.rubrics.models import State, Version
from portal.rubrics.queries import accepted_examples
from portal.runs.models import Result
from portal.transcripts.models import Transcript, name_of
from portal.transcripts.queries import settings_of
from portal.triage.queries import decided_verdicts

PORTAL = "the portal's latest"
EXPECTED: dict[str, Expected] = {
    Verdict.PASS: "passed",
    Verdict.FAIL: "failed",
    Verdict.NOT_APPLICABLE: "not_applicable",
}


def plain_cases(project: Project, transcripts: QuerySet[Transcript]) -> list[Case]:
    """Each transcript under a name of its own, with nothing expected but that it does not fail."""
    held = set(transcripts.filter(settings_of(project).held).values_list("pk", flat=True))
    rows = transcripts.order_by("pk").values_list("pk", "source_id")
    names = {pk: name_of(pk, "" if pk in held else source_id) for pk, source_id in rows}
    uses = Counter(names.values())
    return [Case(pk, name if uses[name] == 1 else f"{name} #{pk}") for pk, name in names.items()]


class Expectations:
    def __init__(self, version: Version, transcripts: QuerySet[Transcript]) -> None:
        self.version, self.transcripts = version, transcripts
        self._verdicts = (
            Result.objects.filter(version__rubric=version.rubric, transcript__in=transcripts)
            .filter(run__gate=None)
            .exclude(status=Status.UNSCORED)
            .exclude(run__judge__failed_check=True)
        )

    def _ranked(self, *first: str) -> QuerySet[Result]:
        """A draft that someone tried says less than this version, or an approved one, does."""
        ranked = self._verdicts.annotate(
            is_own=Q(version=self.version), is_approved=Q(version__state=State.APPROVED)
        )
        return ranked.order_by(*first, "-is_own", "-is_approved", "-pk")

    @property
    def judge(self) -> Judge | None:
        """The one that gave the newest of the portal's verdicts."""
        newest = self._ranked().select_related("run__judge").first()
        return newest.run.judge if newest and self.version.definition.needs_judge else None

    def cases(self) -> list[Case]:
        people, judge = self._peoples_verdicts(), self.judge
        latest = self._ranked("transcript_id").distinct("transcript_id")
        portal: dict[int, Any] = dict(latest.values_list("transcript", "status"))
        unstable = review_set(self.version, judge) | self._flipping(judge)

        def expecting(case: Case) -> Case:
            pk = case.transcript
            verdict, source = people.get(pk, ("", ""))
            expect, source = (
                (EXPECTED[verdict], source) if verdict in EXPECTED else (portal.get(pk), PORTAL)
            )
            is_unstable = pk in unstable or verdict == Verdict.BORDERLINE
            return Case(pk, case.name, expect, source if expect else "", is_unstable)

        return list(map(expecting, plain_cases(self.version.rubric.project, self.transcripts)))

    def _peoples_verdicts(self) -> dict[int, tuple[str, str]]:
        """Of these sources, the later is the more deliberate, and wins."""
        rubric = self.version.rubric
        sources = {
            "decided in triage": decided_verdicts(rubric).items(),
            "people's labels": settled_verdicts(rubric).items(),
            "an example of the rubric": accepted_examples(rubric).values_list(
                "transcript", "expect"
            ),
        }
        return {pk: (verdict, name) for name, given in sources.items() for pk, verdict in given}

    def _flipping(self, judge: Judge | None) -> set[int]:
        """Those to which the judge has given different verdicts on the very same input."""
        if not judge:
            return set()
        results = self._verdicts.filter(version=self.version, run__judge=judge)
        alike = results.values("transcript", "fields", "run__inherited_fields", "run__score_humans")
        mixed = alike.annotate(verdicts=Count("status", distinct=True)).filter(verdicts__gt=1)
        return {row["transcript"] for row in mixed}
