import os
from pathlib import Path

import pytest
from platformdirs import user_cache_path

from evals.conversation import RawConversation, Turn
from evals.sanitizer.engine import Sanitizer
from evals.sanitizer.policy import Policy

ROLES = {"A: ": "assistant", "T: ": "tool"}


@pytest.fixture(scope="session")
def model_cache():
    return Path(os.environ.get("TURNMARK_CACHE_DIR") or user_cache_path("turnmark"))


@pytest.fixture(scope="session")
def sanitizer(model_cache):
    return Sanitizer.load(cache_dir=model_cache)


@pytest.fixture(scope="session")
def chat():
    """A conversation of user turns, but for those that start with "A: " or "T: "."""

    def build(*texts, **fields):
        turns = [
            Turn(role=ROLES[text[:3]], content=text[3:])
            if text[:3] in ROLES
            else Turn(role="user", content=text)
            for text in texts
        ]
        return RawConversation(turns=turns, **fields)

    return build


@pytest.fixture(scope="session")
def outcome(sanitizer):
    return lambda raw, **policy: sanitizer.sanitize([raw], Policy(**policy))[0]


@pytest.fixture(scope="session")
def clean(outcome, chat):
    return lambda *texts, **policy: [
        turn.content for turn in outcome(chat(*texts), **policy).conversation.turns
    ]
