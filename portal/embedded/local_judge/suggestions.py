import os
from dataclasses import dataclass


@dataclass(frozen=True)
class Suggestion:
    name: str
    size_bytes: int
    note: str


RECOMMENDED = Suggestion(
    "unsloth/Qwen3-4B-Instruct-2507-GGUF",
    2_497_281_120,
    "An instruction model of 4 billion parameters that reads long conversations in many "
    "languages. It needs 4 to 8 GB of memory. Run the judge check before you rely on it.",
)
SMALL = Suggestion(
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    271_170_520,
    "Only for trying the flow. It cannot judge: its scores say nothing about a conversation.",
)


def default_model() -> str:
    return os.environ.get("TURNMARK_LOCAL_MODEL", "").strip() or RECOMMENDED.name
