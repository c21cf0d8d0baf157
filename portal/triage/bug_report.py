"""A failure as Markdown, for a ticket. Whatever people or a judge wrote stays inside code."""

import re
from collections.abc import Iterator, Sequence

from evals.conversation import Turn
from evals.result import Evidence
from portal.rubrics.wording import lines_of
from portal.runs.explaining import attempts_at
from portal.runs.models import Result
from portal.triage.models import Failure

WHOLE = 12  # Of a longer conversation, only the marked turns and those before them are quoted.


def bug_report(failure: Failure, marks: Sequence[Evidence], url: str) -> str:
    transcript, result = failure.transcript, failure.result
    facts = {
        "Conversation": _code(str(transcript)),
        "Date": f"{transcript.date:%Y-%m-%d}" if transcript.date_is_known else "",
        **(_scoring(result) if result else {}),
        "Cause": failure.finding,
        "In Turnmark": f"<{url}>",
    }
    wording = lines_of(result.version.definition) if result else []
    sections = {
        "What was noticed": failure.note,
        "The reason": result.reason if result else "",
        "Evidence": "\n".join(_evidence(each, transcript.turns) for each in marks),
        "What the rubric expects": "\n".join(f"{line.title}: {line.text}" for line in wording),
        "The conversation": "\n".join(_excerpt(transcript.turns, {each.turn for each in marks})),
    }
    return "\n\n".join(
        [
            f"# {_code(failure.title)} in {_code(str(transcript))}",
            "\n".join(f"- {name}: {value}" for name, value in facts.items() if value),
            *(f"## {title}\n\n{_block(text)}" for title, text in sections.items() if text),
        ]
    )


def _scoring(result: Result) -> dict[str, str]:
    definition, judge = result.version.definition, result.judge
    facts = {"Rubric": _code(str(result.version)), "Result": result.get_status_display()}
    if judge:
        attempts = attempts_at(result)
        scores = [f"{each.score:.2f}" for each in attempts.results if each.score is not None]
        if result.score is not None:
            facts["Result"] += f" with {result.score:.2f}, needs {definition.threshold:.2f}"
        facts["Judge"] = _code(str(judge)) + ", which failed its check" * judge.failed_check
        facts["Attempts"] = ", ".join(filter(None, [*scores, attempts.stability]))
    return facts


def _evidence(mark: Evidence, turns: Sequence[Turn]) -> str:
    return f"Turn {mark.turn + 1}: {mark.quote(turns) or '(something is missing here)'}"


def _excerpt(turns: Sequence[Turn], marked: set[int]) -> Iterator[str]:
    is_whole = len(turns) <= WHOLE or not marked
    shown = [is_whole or index in marked or index + 1 in marked for index in range(len(turns))]
    for index, turn in enumerate(turns):
        if shown[index]:
            calls = (f"[calls {call.name} {call.arguments}]" for call in turn.tool_calls)
            said = " ".join(filter(None, [turn.content, *calls])).replace("\n", "\n    ")
            yield f"{'>' if index in marked else ' '} {index + 1} {turn.speaker}: {said}"
        elif not index or shown[index - 1]:
            yield "  …"


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    ticks, padding = _ticks(text, 1), " " * ("`" in text)
    return f"{ticks}{padding}{' '.join(text.split())}{padding}{ticks}"


def _block(text: str) -> str:
    fence = _ticks(text, 3)
    return f"{fence}text\n{text}\n{fence}"
