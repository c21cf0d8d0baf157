"""The metrics that read one question and its answer: a transcript's last exchange."""

from collections.abc import Sequence
from typing import Any

from evals.scoring import offline_deepeval as deepeval
from evals.scoring.dialogue import Message
from evals.scoring.metrics.case import Case
from evals.scoring.metrics.tally import Finding, Tally


async def faithfulness(case: Case, needs_support: bool) -> Tally:
    metric = await case.measure(
        deepeval.FaithfulnessMetric,
        case.single_turn(retrieval_context=case.field("retrieval_context")),
        penalize_ambiguous_claims=needs_support,
    )
    reply = case.exchanges[-1].reply
    return judged_claims(metric.score, metric.claims, metric.verdicts, reply, needs_support)


def judged_claims(
    score: float, claims: Sequence[str], verdicts: Sequence[Any], reply: Message, strict: bool
) -> Tally:
    findings = _findings(claims, verdicts, reply, strict=strict)
    quality = "Supported by the passages" if strict else "Not contradicted by the passages"
    return Tally(score, findings, "claims", quality)


async def answer_relevancy(case: Case) -> Tally:
    metric = await case.measure(deepeval.AnswerRelevancyMetric, case.single_turn())
    findings = _findings(metric.statements, metric.verdicts, case.exchanges[-1].reply, strict=False)
    return Tally(metric.score, findings, "statements", "To the point")


async def hallucination(case: Case) -> Tally:
    facts = case.field("context")
    test_case, answers = case.single_turn(context=facts), case.answers(verdicts=len(facts))
    metric = await case.measure(deepeval.HallucinationMetric, test_case, answers)
    findings = _findings([""] * len(facts), metric.verdicts, case.exchanges[-1].reply, strict=True)
    return Tally(metric.score, findings, "known facts", "Not contradicted")


async def summarization(case: Case) -> Tally:
    """The score is the lower of two shares: claims that are supported, and points covered."""
    metric = await case.measure(deepeval.SummarizationMetric, case.single_turn())
    reply = case.exchanges[-1].reply
    points = [
        Finding(point.summary_verdict.lower() == "yes", "It is left out.", reply, point.question)
        for point in metric.coverage_verdicts
        if point.original_verdict.lower() == "yes"
    ]
    claims = _findings(metric.claims, metric.alignment_verdicts, reply, strict=True)
    claims = claims or [Finding(False, "The summary states nothing.", reply)]
    # With no point to cover DeepEval gives 0, which says nothing about the summary.
    findings = [*claims, *points] if points else []
    return Tally(metric.score, findings, "key points and claims", "Covered or supported")


def _findings(
    subjects: Sequence[str], verdicts: Sequence[Any], reply: Message, *, strict: bool
) -> list[Finding]:
    good = ("yes",) if strict else ("yes", "borderline")
    return [
        Finding(verdict.verdict in good, verdict.reason, reply, subject)
        for subject, verdict in zip(subjects, verdicts, strict=True)
    ]
