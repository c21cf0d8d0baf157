"""What scoring a case will send and cost, worked out without a judge and without DeepEval."""

from itertools import accumulate, starmap

from evals.conversation import Conversation
from evals.judge.context import REPLY_TOKENS, likely_tokens, most_tokens
from evals.rubric import (
    ExactRubric,
    MetricRubric,
    OneCallRubric,
    Rubric,
    ScriptChecksRubric,
    ScriptSentencesRubric,
)
from evals.scoring import prompt, transcript
from evals.scoring.dialogue import Exchange, exchanges
from evals.scoring.expectations import questions
from evals.scoring.fields import needed_fields
from evals.scoring.metrics import prompts
from evals.scoring.screening import screen
from evals.value import Value

# Assumed sizes, in tokens: DeepEval's instructions for one call, and the judge's answers.
_INSTRUCTIONS = 500
_LONGEST_INSTRUCTIONS = 1600
_VERDICT = 150
_ANSWER = 80
_REQUESTS = 2  # Of the user's, in a conversation.


class Estimate(Value):
    """It leaves out what a reasoning model spends on thinking."""

    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0


def exact_prompt(rubric: Rubric, conversation: Conversation) -> str | None:
    """The prompt, or None if the judge is not asked. Of a built-in metric's prompts it is only
    the opening one, as the others are built from the judge's answers.
    """
    if isinstance(rubric, ExactRubric | ScriptChecksRubric) or screen(rubric, conversation):
        return None
    if isinstance(rubric, ScriptSentencesRubric):
        return exact_prompt(*next(questions(rubric, conversation)))
    if isinstance(rubric, OneCallRubric):
        return prompt.preview(rubric, conversation)
    return prompts.PREFACE + prompts.opening(rubric, conversation)


def tokens_needed(rubric: Rubric, conversation: Conversation) -> int:
    """A safe estimate of the context that a judge needs for its longest prompt and the reply."""
    if isinstance(rubric, ExactRubric | ScriptChecksRubric):
        return 0
    if isinstance(rubric, ScriptSentencesRubric):
        return max(starmap(tokens_needed, questions(rubric, conversation)), default=0)
    if isinstance(rubric, OneCallRubric):
        return most_tokens(prompt.preview(rubric, conversation)) + REPLY_TOKENS
    lines = transcript.lines(conversation.turns, sees=()).values()
    text = " ".join([*lines, _fields(rubric, conversation)])
    return most_tokens(text) + _LONGEST_INSTRUCTIONS + REPLY_TOKENS


def estimate(rubric: Rubric, conversation: Conversation) -> Estimate:
    if isinstance(rubric, ExactRubric | ScriptChecksRubric) or screen(rubric, conversation):
        return Estimate()
    if isinstance(rubric, ScriptSentencesRubric):
        each = [dict(estimate(*asked)) for asked in questions(rubric, conversation)]
        return Estimate(**{name: sum(one[name] for one in each) for name in Estimate.model_fields})
    if isinstance(rubric, OneCallRubric):
        tokens = likely_tokens(prompt.preview(rubric, conversation))
        return Estimate(calls=1, prompt_tokens=tokens, completion_tokens=_VERDICT)
    texts = _texts_sent(rubric, conversation)
    return Estimate(
        calls=len(texts),
        prompt_tokens=sum(texts) + len(texts) * _INSTRUCTIONS,
        completion_tokens=len(texts) * _ANSWER,
    )


def _texts_sent(rubric: MetricRubric, conversation: Conversation) -> list[int]:
    """For each call, the tokens that it carries besides its instructions."""
    pairs = exchanges(conversation)
    sizes = list(map(_size, pairs))
    whole, last, fields = sum(sizes), sizes[-1], likely_tokens(_fields(rubric, conversation))
    match rubric.kind:
        case "turn_relevancy":
            texts = [sum(sizes[max(0, i + 1 - rubric.window) : i + 1]) for i in range(len(sizes))]
        case "knowledge_retention":
            texts = [*accumulate(sizes), *sizes]
        case "conversation_completeness":
            texts = [whole] * (1 + _REQUESTS)
        case "role_adherence":
            texts = [whole + fields]
        case "topic_adherence":
            texts = sizes * 2
        case "turn_faithfulness":
            sourced = [_size(pair) for pair in pairs if pair.reply.retrieved]
            passages = fields // len(sourced)
            texts = [text for size in sourced for text in (passages, size, passages + size)]
        case "faithfulness":
            texts = [fields, last, fields + last]
        case "answer_relevancy":
            texts = [last] * 2
        case "hallucination":
            texts = [fields + last]
        case "summarization":
            texts = [last] * 4 + [likely_tokens(pairs[-1].reply.text)] * 2
    return [whole, *texts] if rubric.applies_when else texts


def _size(exchange: Exchange) -> int:
    return likely_tokens(exchange.question.text + exchange.reply.text)


def _fields(rubric: MetricRubric, conversation: Conversation) -> str:
    fields = needed_fields(rubric, conversation).values()
    return " ".join(text for texts in fields for text in texts)
