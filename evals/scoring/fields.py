"""What some rubrics need from a transcript besides its words."""

from evals.conversation import Conversation
from evals.rubric import (
    CorrectnessRubric,
    FaithfulnessRubric,
    GEvalRubric,
    HallucinationRubric,
    RoleAdherenceRubric,
    Rubric,
    TurnFaithfulnessRubric,
)
from evals.scoring.dialogue import exchanges, metadata_texts

HOW_TO_SUPPLY = {
    "scenario": "Import it as metadata, or take it out of what the judge sees.",
    "expected_outcome": "Import it as metadata, or take it out of what the judge sees.",
    "expected_output": "Import the right answer as metadata of that name.",
    "context": "Import the known facts as metadata of that name.",
    "chatbot_role": "Describe the role in the rubric, or import the system prompt.",
    "retrieval_context": "Import the retrieved passages with the reply that used them.",
}


def needed_fields(rubric: Rubric, conversation: Conversation) -> dict[str, list[str]]:
    """The texts of each field that the rubric needs. A missing field has none."""
    match rubric:
        case GEvalRubric(sees=sees):
            names: list[str] = [name for name in ("scenario", "expected_outcome") if name in sees]
            if "retrieval_context" in sees and metadata_texts(conversation, "retrieval_context"):
                names.append("retrieval_context")
            return {name: metadata_texts(conversation, name) for name in names}
        case CorrectnessRubric():
            return {"expected_output": metadata_texts(conversation, "expected_output")}
        case HallucinationRubric():
            return {"context": metadata_texts(conversation, "context")}
        case RoleAdherenceRubric(chatbot_role=str(role)):
            return {"chatbot_role": [role]}
        case RoleAdherenceRubric():
            prompts = [t.content for t in conversation.turns if t.role == "system" and t.content]
            return {"chatbot_role": metadata_texts(conversation, "chatbot_role") or prompts}
        case FaithfulnessRubric() | TurnFaithfulnessRubric():
            judged = exchanges(conversation)
            judged = judged[-1:] if isinstance(rubric, FaithfulnessRubric) else judged
            return {"retrieval_context": [text for one in judged for text in one.reply.retrieved]}
    return {}


def missing_fields(rubric: Rubric, conversation: Conversation) -> tuple[str, ...]:
    return tuple(name for name, texts in needed_fields(rubric, conversation).items() if not texts)
