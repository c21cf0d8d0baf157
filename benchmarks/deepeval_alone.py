"""DeepEval's own `evaluate()`, for benchmarks.runs. It prints its seconds and how many it scored.

Usage: python deepeval_alone.py CASES.json URL CONCURRENCY stock|tuned
"""

import json
import os
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path

os.environ.update(DEEPEVAL_TELEMETRY_OPT_OUT="1", DEEPEVAL_DISABLE_DOTENV="1")
os.environ.pop("CONFIDENT_API_KEY", None)

from deepeval import evaluate
from deepeval.evaluate import AsyncConfig, CacheConfig, DisplayConfig
from deepeval.metrics import ConversationalGEval
from deepeval.models import DeepEvalBaseLLM, LocalModel
from deepeval.test_case import ConversationalTestCase, MultiTurnParams, Turn
from openai import AsyncOpenAI

cases_file, url, concurrency, mode = sys.argv[1:]


class SharedClient(DeepEvalBaseLLM):
    def load_model(self) -> AsyncOpenAI:
        return AsyncOpenAI(base_url=url, api_key="none")

    def get_model_name(self) -> str:
        return "fake"

    def generate(self, prompt: str) -> str:
        raise RuntimeError("Only the asynchronous path is timed.")

    async def a_generate(self, prompt: str, schema: object = None) -> str:
        messages = [{"role": "user", "content": prompt}]
        reply = await self.model.chat.completions.create(model="fake", messages=messages)
        return reply.choices[0].message.content


given = json.loads(Path(cases_file).read_text())
cases = [ConversationalTestCase(turns=[Turn(**turn) for turn in turns]) for turns in given["cases"]]
metric = ConversationalGEval(
    name="Benchmark",
    evaluation_steps=given["steps"],
    evaluation_params=[MultiTurnParams.CONTENT, MultiTurnParams.ROLE],
    model=SharedClient() if mode == "tuned" else LocalModel("fake", base_url=url, api_key="none"),
)
tuning = {
    "cache_config": CacheConfig(write_cache=False),
    "display_config": DisplayConfig(show_indicator=False, print_results=False),
}
started = time.perf_counter()
with Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere):
    outcome = evaluate(
        cases,
        [metric],
        async_config=AsyncConfig(max_concurrent=int(concurrency)),
        **(tuning if mode == "tuned" else {}),
    )
print(time.perf_counter() - started, len(outcome.test_results))
