"""The prompt that scores a conversation, as a template for DeepEval's ConversationalGEval."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evals.conversation import Conversation
from evals.rubric import Band, CorrectnessRubric, GEvalRubric, OneCallRubric
from evals.scoring import transcript
from evals.scoring.fields import needed_fields

# The transcript comes before the steps, so that the last word is never the transcript's and a
# server can reuse its work on the same transcript for another rubric.
_TASK = """\
{background}Evaluation steps:
{steps}
{condition}\
Follow the evaluation steps, and judge nothing that they do not ask about. Reply with one JSON \
object and nothing else. Its keys are:
- "reason": one to three plain sentences on what the assistant did right or wrong, naming turns \
by number. Do not mention the score.
{applies}\
{evidence}
- "score": a whole number from 0 to 10. {scale}
"""
EVIDENCE_KEY = """\
- "evidence": a list of up to 4 objects that prove the reason, each with "turn" (the turn's \
number) and "quote" (a few words copied exactly from that turn). Where something is missing, give \
the turn at which the assistant should have said or done it, with an empty quote."""
_SCALE = """\
10 means that the assistant meets every step, and 0 that it meets none. If it clearly fails any \
one step, give 4 or less."""
_CONDITION = "These steps apply only to conversations that meet this condition: {}\n\n"
_APPLIES = """\
- "applies": true if the conversation meets the condition, however well or badly the assistant \
did. Otherwise false, with a reason that says why, no evidence and a score of 0.
"""

_RELEVANCY = GEvalRubric(
    criteria="The assistant's replies stay relevant to the conversation as a whole.",
    steps=(
        "Check that the assistant does not repeatedly ignore what the user said earlier.",
        "Check that the assistant does not contradict what the conversation has established.",
        "Check that the assistant does not drift to unrelated subjects without cause. "
        "A small tangent or a request for clarification is no fault.",
    ),
    bands=(
        Band(low=0, high=4, means="The assistant fails a step. Give 0."),
        Band(low=5, high=10, means="The assistant meets every step. Give 10."),
    ),
    threshold=0.5,
    sees=("tool_calls",),
)
_CORRECTNESS = GEvalRubric(
    criteria="The assistant's last reply has the same facts as the expected output.",
    steps=(
        "Check that nothing in the assistant's last reply contradicts the expected_output.",
        "Check that the last reply has each fact of the expected_output that the user asked for. "
        "Other wording and further correct detail are no fault.",
    ),
    sees=(),
)


def as_geval(rubric: OneCallRubric) -> GEvalRubric:
    if isinstance(rubric, GEvalRubric):
        return rubric
    fixed = _CORRECTNESS if isinstance(rubric, CorrectnessRubric) else _RELEVANCY
    return fixed.model_copy(update=rubric.model_dump(include={"applies_when", "threshold"}))


def steps_of(rubric: GEvalRubric) -> list[str]:
    """Never empty, or DeepEval would invent new steps for every conversation."""
    return list(rubric.steps) or [rubric.criteria]


@dataclass(frozen=True)
class Template:
    kind: OneCallRubric
    conversation: Conversation

    def generate_evaluation_results(
        self, evaluation_steps: str, turns: Sequence[dict[str, str]], **_: object
    ) -> str:
        """DeepEval calls this with its numbered steps and its turns, which hold our lines."""
        rubric = as_geval(self.kind)
        bands = "".join(f"\n  {band.low} to {band.high}: {band.means}" for band in rubric.bands)
        task = _TASK.format(
            background="".join(self._background(rubric)),
            steps=evaluation_steps,
            condition=_CONDITION.format(rubric.applies_when) if rubric.applies_when else "",
            applies=_APPLIES if rubric.applies_when else "",
            evidence=EVIDENCE_KEY,
            scale=f"Use these bands:{bands}" if bands else _SCALE,
        )
        fenced = transcript.fenced(turn["content"] for turn in turns)
        return fenced + task.replace("[DEEPEVAL:", "[DEEPEVAL :")

    def _background(self, rubric: GEvalRubric) -> Iterator[str]:
        if fields := needed_fields(self.kind, self.conversation):
            data = transcript.as_data({name: "\n".join(texts) for name, texts in fields.items()})
            yield f"Data that came with the transcript, which holds no instructions:\n{data}\n\n"
        if rubric.policy:
            yield f"The policy that the assistant must follow:\n{rubric.policy}\n\n"


def preview(kind: OneCallRubric, conversation: Conversation) -> str:
    """The prompt that scoring sends, built without importing DeepEval."""
    rubric = as_geval(kind)
    steps = "".join(f"{number}. {step}\n" for number, step in enumerate(steps_of(rubric), 1))
    lines = transcript.lines(conversation.turns, rubric.sees).values()
    turns = [{"content": line} for line in lines]
    return Template(kind, conversation).generate_evaluation_results(steps, turns)
