"""DeepEval, imported so that it reads no settings, writes no file and makes no connection."""

import logging
import os

for _name in list(os.environ):
    if _name.upper().startswith(("DEEPEVAL_", "CONFIDENT_")):
        del os.environ[_name]
os.environ.update(
    DEEPEVAL_TELEMETRY_OPT_OUT="1",
    DEEPEVAL_DISABLE_DOTENV="1",
    DEEPEVAL_DISABLE_LEGACY_KEYFILE="1",
    DEEPEVAL_FILE_SYSTEM="READ_ONLY",
)
logging.getLogger("deepeval").setLevel(logging.ERROR)  # It warns of being read-only.

from deepeval.metrics import ConversationalGEval  # noqa: E402
from deepeval.metrics.conversational_g_eval.schema import ReasonScore  # noqa: E402
from deepeval.models import DeepEvalBaseLLM  # noqa: E402
from deepeval.test_case import ConversationalTestCase, MultiTurnParams, Turn  # noqa: E402

__all__ = [
    "ConversationalGEval",
    "ConversationalTestCase",
    "DeepEvalBaseLLM",
    "MultiTurnParams",
    "ReasonScore",
    "Turn",
]
