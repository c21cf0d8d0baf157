"""The metrics that read a whole conversation."""

import asyncio
from statistics import fmean

from evals.scoring import offline_deepeval as deepeval
from evals.scoring.dialogue import Exchange
from evals.scoring.metrics.case import Case
from evals.scoring.metrics.prompts import inert
from evals.scoring.metrics.single_turn import judged_claims
from evals.scoring.metrics.tally import Finding, Tally


async def turn_relevancy(case: Case, window: int) -> Tally:
    metric = await case.measure(deepeval.TurnRelevancyMetric, case.multi_turn(), window_size=window)
    findings = [
        Finding(verdict.verdict == "yes", verdict.reason, exchange.reply)
        for verdict, exchange in zip(metric.verdicts, case.exchanges, strict=True)
    ]
    return Tally(metric.score, findings, "replies", "Relevant", names_good_turns=True)


async def knowledge_retention(case: Case) -> Tally:
    # Facts that no reply follows cannot be forgotten, so they are not asked for.
    spoken = case.messages[: case.messages.index(case.exchanges[-1].reply) + 1]
    metric = await case.measure(deepeval.KnowledgeRetentionMetric, case.multi_turn(spoken))
    # Verdicts have no index: they start with the first reply that follows a fact.
    replies = [message for message in spoken if message.is_reply]
    judged = replies[len(replies) - len(metric.verdicts) :]
    findings = [
        Finding(verdict.verdict == "no", verdict.reason, reply)  # "yes" means that it forgot.
        for verdict, reply in zip(metric.verdicts, judged, strict=True)
    ]
    counted = "replies that follow a fact from the user"
    return Tally(metric.score, findings, counted, "Nothing forgotten")


async def completeness(case: Case) -> Tally:
    metric = await case.measure(deepeval.ConversationCompletenessMetric, case.multi_turn())
    findings = [
        Finding(verdict.verdict == "yes", verdict.reason, subject=intention)
        for verdict, intention in zip(metric.verdicts, metric.user_intentions, strict=True)
    ]
    return Tally(metric.score, findings, "requests", "Dealt with")


async def role_adherence(case: Case) -> Tally:
    replies = {index: message for index, message in enumerate(case.messages) if message.is_reply}
    test_case = case.multi_turn(chatbot_role=" ".join(case.field("chatbot_role")))
    answers = case.answers(reply_indexes=replies)
    metric = await case.measure(deepeval.RoleAdherenceMetric, test_case, answers)
    faults = {fault.index: fault.reason for fault in metric.out_of_character_verdicts.verdicts}
    findings = [Finding(i not in faults, faults.get(i), reply) for i, reply in replies.items()]
    return Tally(metric.score, findings, "replies", "In role")


async def topic_adherence(case: Case, topics: tuple[str, ...]) -> Tally:
    answers, allowed = case.answers(), list(map(inert, topics))
    metric = await case.measure(
        deepeval.TopicAdherenceMetric, case.multi_turn(), answers, relevant_topics=allowed
    )
    # It keeps no verdicts, but asks in order: each exchange's questions, then each one's verdict.
    count = len(case.exchanges)
    questions = [
        (pair.question, exchange.reply)
        for exchange, found in zip(case.exchanges, answers.given[:count], strict=True)
        for pair in found.qa_pairs
    ]
    findings = [
        Finding(verdict.verdict in ("TP", "TN"), verdict.reason, reply, question)
        for verdict, (question, reply) in zip(answers.given[count:], questions, strict=True)
    ]
    return Tally(metric.score, findings, "questions", "Rightly answered or declined")


async def turn_faithfulness(case: Case, needs_support: bool) -> Tally:
    """Measured one exchange at a time, as the metric keeps no verdicts and gives 1 for a reply
    that has no passages or makes no claim. Those replies are left out of the mean.
    """

    async def measure(exchange: Exchange) -> Tally:
        answers = case.answers()
        metric = await case.measure(
            deepeval.TurnFaithfulnessMetric,
            case.multi_turn([exchange.question, exchange.reply]),
            answers,
            penalize_ambiguous_claims=needs_support,
        )
        _, found, *judged = answers.given
        verdicts = judged[0].verdicts if judged else []
        return judged_claims(metric.score, found.claims, verdicts, exchange.reply, needs_support)

    sourced = (exchange for exchange in case.exchanges if exchange.reply.retrieved)
    tallies = await asyncio.gather(*map(measure, sourced))
    scores = [tally.score for tally in tallies if tally.findings]
    findings = [finding for tally in tallies for finding in tally.findings]
    return Tally(fmean(scores or [0]), findings, tallies[0].counted, tallies[0].quality)
