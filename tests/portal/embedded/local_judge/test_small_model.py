import json
import sys

import pytest

QUESTION = """
import httpx
import pytest

from portal.embedded import local_judge

schema = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
local_judge.install(local_judge.SMALL.name, lambda done, total: None)
with local_judge.serving(local_judge.SMALL.name, tokens=100) as endpoint:
    reply = httpx.post(f"{endpoint.url}/chat/completions", timeout=100, trust_env=False, json={
        "model": endpoint.model,
        "temperature": 0,
        "messages": [{"role": "user", "content": "What is the capital of France? Answer in JSON."}],
        "response_format": {"type": "json_schema", "json_schema": {"name": "a", "schema": schema}},
    })
print(reply.json()["choices"][0]["message"]["content"])
"""


@pytest.mark.slow
def test_the_small_model_comes_from_the_hub_and_answers_by_schema(installation):
    answer, _ = installation.start(sys.executable, "-c", QUESTION).communicate()
    assert json.loads(answer) == {"city": "Paris"}
    assert installation.processes() == []
