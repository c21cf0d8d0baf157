"""DeepEval, imported so that it reads no settings, writes no file and makes no connection."""

import io
import logging
import os
from contextlib import redirect_stdout

for _name in list(os.environ):
    if _name.upper().startswith(("DEEPEVAL_", "CONFIDENT_")):
        del os.environ[_name]
os.environ.update(
    DEEPEVAL_TELEMETRY_OPT_OUT="1",
    DEEPEVAL_DISABLE_DOTENV="1",
    DEEPEVAL_DISABLE_LEGACY_KEYFILE="1",
    DEEPEVAL_FILE_SYSTEM="READ_ONLY",
)
# It warns of being read-only, in the log and on standard output, where commands print their data.
for _name in ("deepeval.prompt.prompt", "deepeval.test_run.cache"):
    logging.getLogger(_name).setLevel(logging.ERROR)
with redirect_stdout(io.StringIO()):
    from deepeval.dataset import ConversationalGolden, Persona
    from deepeval.metrics import (
        AnswerRelevancyMetric,
        ConversationalGEval,
        ConversationCompletenessMetric,
        FaithfulnessMetric,
        HallucinationMetric,
        KnowledgeRetentionMetric,
        RoleAdherenceMetric,
        SummarizationMetric,
        TopicAdherenceMetric,
        TurnFaithfulnessMetric,
        TurnRelevancyMetric,
    )
    from deepeval.models import DeepEvalBaseLLM
    from deepeval.simulator import ConversationSimulator
    from deepeval.test_case import ConversationalTestCase, LLMTestCase, MultiTurnParams, Turn

__all__ = [
    "AnswerRelevancyMetric",
    "ConversationCompletenessMetric",
    "ConversationSimulator",
    "ConversationalGEval",
    "ConversationalGolden",
    "ConversationalTestCase",
    "DeepEvalBaseLLM",
    "FaithfulnessMetric",
    "HallucinationMetric",
    "KnowledgeRetentionMetric",
    "LLMTestCase",
    "MultiTurnParams",
    "Persona",
    "RoleAdherenceMetric",
    "SummarizationMetric",
    "TopicAdherenceMetric",
    "Turn",
    "TurnFaithfulnessMetric",
    "TurnRelevancyMetric",
]
