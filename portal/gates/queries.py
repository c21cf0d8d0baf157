from collections.abc import Iterator, Sequence

from django.core.exceptions import ValidationError

from evals.exports.suite import Suite, SuiteRubric
from evals.gating import Case
from portal.accounts.models import Project
from portal.calibration.queries import calibration_standing
from portal.datasets.models import Dataset
from portal.datasets.queries import inherited_fields, members
from portal.gates.checks import Bar, Check
from portal.gates.expectations import Expectations, plain_cases
from portal.judges.models import Judge
from portal.rubrics.models import Version
from portal.rubrics.queries import version_in_force, version_named
from portal.runs.models import SCORED, Purpose, Run, State
from portal.runs.queries import evaluations, transcripts_of
from portal.runs.reports import Report
from portal.scripts import queries as script_queries
from portal.scripts.models import Bot, Script
from portal.transcripts.queries import settings_of
from portal.ui.templatetags.ui import counted

MAX_SUITE_CASES = 10_000
CALIBRATION = {
    "missing": "Its calibration is missing: nothing shows that its verdicts agree with people's.",
    "stale": "Its calibration is stale: the rubric, the judge or DeepEval has changed since.",
}


def gating_version(project: Project, name: str) -> Version:
    """A bare slug is the version in force, so that someone's new draft breaks no build."""
    version = version_named(project, name)
    return version if "@" in name else version_in_force(version.rubric)


def cautions(version: Version, judge: Judge | None, cases: Sequence[Case] = ()) -> Iterator[str]:
    """What to know before trusting a gate on these cases."""
    if not version.is_approved:
        yield "It is not approved."
    elif not (latest := version.rubric.latest).is_approved:
        yield f"Version {latest.number} is newer, but not approved."
    is_calibrated = version.definition.needs_judge and not version.rubric.is_builtin
    standing = calibration_standing(version, judge) if is_calibrated else ""
    if standing in CALIBRATION:
        yield CALIBRATION[standing]
    if unknown := sum(not case.expect for case in cases):
        yield f"With no verdict on record, {counted(unknown, 'case')} must simply not fail."
    if cases and all(case.unstable for case in cases):
        yield "Every case is unstable, so none can fail the gate."


def baseline_run(project: Project, number: int, versions: Sequence[Version]) -> Run:
    if not (run := evaluations(project).filter(pk=number, state=State.DONE).first()):
        raise ValidationError(f"{project} has no finished run {number} to compare with.")
    if run.judge and run.judge.failed_check:
        raise ValidationError(f"The judge of run {number} failed its check. Choose another run.")
    for rubric in (version.rubric for version in versions):
        if not run.results.filter(version__rubric=rubric, status__in=SCORED).exists():
            raise ValidationError(f"{run} has no verdict by {rubric}, so it is no baseline for it.")
    return run


def check_of(report: Report, bar: Bar) -> Check:
    run, version, transcripts = report.run, report.version, transcripts_of(report.run)
    if bar.is_gate and run.purpose == Purpose.LIVE:
        cases = plain_cases(run.project, transcripts)
        return Check(report, bar, cases, list(cautions(version, run.judge)))
    if bar.is_gate:
        cases = Expectations(version, transcripts).cases()
        return Check(report, bar, cases, list(cautions(version, run.judge, cases)))
    is_flagged = version.definition.needs_judge and run.judge and run.judge.failed_check
    flag = f"{run.judge} failed the judge check. Do not rely on its scores."
    return Check(report, bar, plain_cases(run.project, transcripts), [flag] if is_flagged else [])


def suite_of(dataset: Dataset, versions: Sequence[Version]) -> Suite:
    project, transcripts = dataset.project, members(dataset, dataset.revision)
    if transcripts[MAX_SUITE_CASES:].exists():
        raise ValidationError(
            f"A suite can have {MAX_SUITE_CASES:,} conversations. Draw a sample of {dataset}."
        )
    settings, inherited = settings_of(project), inherited_fields(project, dataset)
    released = transcripts.exclude(settings.held).defer("search_text", "trail").order_by("pk")
    if not released.exists():
        cause = "is held for a redaction review" if transcripts.exists() else "is empty"
        raise ValidationError(f"There is nothing to export: {dataset} {cause}.")
    return Suite(
        subject=f"{dataset}, revision {dataset.revision}",
        rubrics=[_part(Expectations(each, transcripts)) for each in dict.fromkeys(versions)],
        conversations=((each.pk, each.inheriting(inherited)) for each in released.iterator(200)),
        score_humans=settings.score_humans,
    )


def live_suite_of(bot: Bot, scripts: Sequence[Script], versions: Sequence[Version]) -> Suite:
    cases = [Case(script.pk, script.slug) for script in scripts]
    return Suite(
        subject=f"{counted(len(scripts), 'script')} on {bot}",
        rubrics=[
            SuiteRubric(
                each.rubric.slug, str(each), each.definition, cases, list(cautions(each, None))
            )
            for each in map(_exportable, dict.fromkeys(versions))
        ],
        conversations=[(script.pk, script.definition) for script in scripts],
        bot=script_queries.settings_of(bot),
    )


def _exportable(version: Version) -> Version:
    if version.rubric.is_retired:
        raise ValidationError(f"{version.rubric} is retired. Bring it back to export it.")
    if version.lacks_steps:
        raise ValidationError(f"{version} has no steps yet. Run it once, which drafts them.")
    return version


def _part(expectations: Expectations) -> SuiteRubric:
    version = _exportable(expectations.version)
    cases, judge = expectations.cases(), expectations.judge
    title = f"{version}, last judged by {judge.model}" if judge else str(version)
    notes = list(cautions(version, judge, cases))
    return SuiteRubric(version.rubric.slug, title, version.definition, cases, notes)
