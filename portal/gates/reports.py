"""Checks as text, JUnit XML, Markdown and JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree import ElementTree as ET

from django.conf import settings
from django.urls import reverse
from django.utils.text import Truncator

from evals.exports.markdown import plain
from evals.gating import Outcome, one_line, worst
from portal.gates.checks import Check, Finding
from portal.runs.models import Purpose, Run

SHOWN_AS_TEXT = 10
SHOWN_IN_SUMMARY = 30  # GitHub drops a summary of more than 1 MiB.
HEADLINES = {
    Outcome.BROKEN: "Failed",
    Outcome.UNSCORED: "Undecided: some cases are unscored",
    Outcome.REPORTED: "Passed",
    Outcome.MET: "Passed",
    Outcome.NOT_APPLICABLE: "Nothing was scored",
}
JUNIT_TAGS = {
    Outcome.BROKEN: "failure",
    Outcome.UNSCORED: "error",
    Outcome.REPORTED: "skipped",
    Outcome.NOT_APPLICABLE: "skipped",
}


def as_text(check: Check) -> Iterator[str]:
    yield one_line(f"{check.report.version}: {check.tally}")
    shown = [f"{each.case}: {each.account}" for each in check.troubled[:SHOWN_AS_TEXT]]
    for line in (*check.remarks, *shown, *_rest(check, SHOWN_AS_TEXT)):
        yield f"  {one_line(line)}"


def _rest(check: Check, shown: int) -> list[str]:
    return [f"And {rest:,} more."] if (rest := len(check.troubled) - shown) > 0 else []


def as_record(check: Check) -> dict[str, Any]:
    return {
        "rubric": check.report.version.rubric.slug,
        "version": check.report.version.number,
        "outcome": check.outcome,
        "remarks": check.remarks,
        "notes": check.notes,
        "cases": [
            {
                "transcript_number": each.case.transcript,
                "expected": each.case.expect,
                "unstable": each.case.unstable,
                "outcome": each.outcome,
            }
            for each in check.findings
        ],
    }


def as_markdown(run: Run, checks: Sequence[Check]) -> str:
    judge = f", judged by {run.judge.model}" if run.judge else ""
    lines = [
        f"## Turnmark: {HEADLINES[worst(check.outcome for check in checks)]}\n",
        f"{_link(run, run.get_absolute_url())} on {plain(run.subject + judge)}.",
    ]
    if checks[0].bar.is_gate and run.purpose != Purpose.LIVE:
        lines.append(
            "Its conversations are fixed: this tests the judge and the rubric, not the bot."
        )
    for check in checks:
        lines.append(f"\n### {plain(check.report.version)}: {HEADLINES[check.outcome]}\n")
        lines += [
            f"- {plain(remark)}" for remark in (f"{check.tally}.", *check.remarks, *check.notes)
        ]
        if check.troubled:
            lines += ["", "| Transcript | What happened |", "| --- | --- |"]
            lines += [_row(run, each) for each in check.troubled[:SHOWN_IN_SUMMARY]]
            lines += [f"\n{rest}" for rest in _rest(check, SHOWN_IN_SUMMARY)]
    return "\n".join(lines) + "\n"


def _row(run: Run, finding: Finding) -> str:
    link = _link(finding.case, reverse("result", args=[run.project.slug, finding.result_id]))
    return f"| {link} | {plain(Truncator(finding.account).chars(400))} |"


def _link(label: object, path: str) -> str:
    return (
        f"[{plain(label)}](<{settings.PUBLIC_URL}{path}>)" if settings.PUBLIC_URL else plain(label)
    )


def as_junit(checks: Sequence[Check]) -> str:
    suites = []
    for check in checks:
        version = check.report.version
        cases = [
            _test_case(
                version.rubric.slug,
                str(each.case),
                JUNIT_TAGS.get(each.outcome),
                each.account if each.outcome in JUNIT_TAGS else "",
                each.seconds or 0,
            )
            for each in check.findings
        ]
        suites.append(suite := _group("testsuite", str(version), cases))
        ET.SubElement(suite, "system-out").text = "\n".join(
            map(one_line, [*check.remarks, *check.notes])
        )
    return _document(suites)


def refusal_as_markdown(problem: str) -> str:
    return f"## Turnmark: Could not run\n\nThe reason: {plain(problem)}\n"


def refusal_as_junit(problem: str) -> str:
    case = _test_case("turnmark", "Set-up", "error", problem)
    return _document([_group("testsuite", "Turnmark", [case])])


def _test_case(
    group: str, name: str, tag: str | None, message: str, seconds: float = 0
) -> ET.Element:
    """`one_line` also drops the characters that XML cannot hold."""
    case = ET.Element("testcase", classname=group, name=one_line(name), time=f"{seconds:.3f}")
    if tag:
        ET.SubElement(case, tag, message=one_line(message)).text = one_line(message)
    return case


def _group(tag: str, name: str, children: Sequence[ET.Element]) -> ET.Element:
    group = ET.Element(tag, name=one_line(name))
    group.extend(children)
    found = Counter(each.tag for each in group.iter())
    totals = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    group.attrib |= {total: str(found[counted]) for total, counted in totals.items()}
    return group


def _document(suites: Sequence[ET.Element]) -> str:
    ET.indent(root := _group("testsuites", "Turnmark", suites))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ET.tostring(root, encoding="unicode")}\n'
