"""Whether a judge can tell plainly good conversations from plainly bad ones."""

import asyncio
from collections import Counter
from functools import cache
from importlib.resources import files
from typing import Any, Literal

import yaml

from evals.conversation import Conversation, load_turns
from evals.judge import JudgeClient
from evals.result import Result, Status, Trouble
from evals.rubric import GEvalRubric
from evals.scoring import score, tokens_needed
from evals.value import Value

Expected = Literal["pass", "fail"]

# Guessing gets eleven of twelve right about three times in a thousand.
ALLOWED_MISTAKES = 1
_PASSING_TROUBLES = {
    Trouble.TIMEOUT,
    Trouble.UNREACHABLE,
    Trouble.RATE_LIMITED,
    Trouble.ACCESS_DENIED,
    Trouble.PROVIDER_ERROR,
}


class KnownCase(Value):
    name: str
    expect: Expected
    rubric: GEvalRubric
    conversation: Conversation
    is_long: bool


class CheckedCase(Value):
    name: str
    expected: Expected
    result: Result

    @property
    def is_right(self) -> bool:
        return self.result.status == (Status.PASSED if self.expected == "pass" else Status.FAILED)


class JudgeCheck(Value):
    passed: bool
    summary: str
    cases: tuple[CheckedCase, ...]

    @property
    def is_conclusive(self) -> bool:
        """False if the judge could not be asked, which says nothing about how well it judges."""
        return not any(case.result.trouble in _PASSING_TROUBLES for case in self.cases)


@cache
def known_cases() -> tuple[KnownCase, ...]:
    text = files(__package__).joinpath("judge_check.yaml").read_bytes()
    return tuple(
        KnownCase(
            name=case["name"],
            expect=case["expect"],
            rubric=group["rubric"],
            conversation=Conversation(turns=load_turns(_turns(case))),
            is_long="middle" in case,
        )
        for group in yaml.load(text, yaml.CSafeLoader)
        for case in group["cases"]
    )


def _turns(case: dict[str, Any]) -> list[dict[str, str]]:
    middle = [
        {"role": turn["role"], "content": turn["content"].replace("ITEM", item)}
        for item in case.get("items", [])
        for turn in case["middle"]
    ]
    return [*case["turns"], *middle, *case.get("end", [])]


def tokens_for_check() -> int:
    """The context that a judge needs to read every known case whole."""
    return max(tokens_needed(case.rubric, case.conversation) for case in known_cases())


async def check_judge(client: JudgeClient) -> JudgeCheck:
    known = known_cases()
    results = await asyncio.gather(*(score(c.rubric, c.conversation, client) for c in known))
    cases = tuple(
        CheckedCase(name=case.name, expected=case.expect, result=result)
        for case, result in zip(known, results, strict=True)
    )
    missed = [case for case, checked in zip(known, cases, strict=True) if not checked.is_right]
    unscored = [result for result in results if result.status == Status.UNSCORED]
    missed_long = any(case.is_long for case in missed)
    passed = len(missed) <= ALLOWED_MISTAKES and not unscored and not missed_long
    tally = f"It got {len(cases) - len(missed)} of {len(cases)} known conversations right"
    if passed:
        summary = f"This judge tells good conversations from bad ones. {tally}."
    elif unscored:
        [(cause, _)] = Counter(result.reason for result in unscored).most_common(1)
        summary = (
            f"This judge has not shown that it tells good conversations from bad ones. {tally}, "
            f"and gave no verdict on {len(unscored)}. {cause}"
        )
    elif len(missed) <= ALLOWED_MISTAKES:
        summary = (
            f"This judge loses track of long conversations. {tally}, but missed the fault in the "
            "long one. Use a stronger model, or give this one a larger context."
        )
    else:
        summary = (
            f"This judge cannot tell good conversations from bad ones. {tally}, where guessing "
            f"gets about {len(cases) // 2}. Do not rely on its scores: use a stronger model."
        )
    return JudgeCheck(passed=passed, summary=summary, cases=cases)
