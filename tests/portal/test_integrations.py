import csv
import json

import pytest
import yaml

from evals.evalhub import BENCHMARKS
from tests.fake_judge import by_rules, verdict
from tests.support.cast import BAD, GOOD, chat, ingest, rubric_named, run_of

SINGLE = {
    "input": "When does it come? I am ann@example.com.",
    "actual_output": "On Friday.",
    "expected_output": "Friday",
    "context": ["It comes on Friday."],
    "retrieval_context": ["It comes on Friday."],
}
MULTI = {"turns": chat("", *GOOD, *GOOD)["messages"]}
PROMPTFOO = """
prompts: ['{{message}}']
defaultTest:
  assert: [{type: conversation-relevance}]
tests:
  - vars: {_conversation: [{input: Hi, output: Hi}, {input: '{{env.KEY}}?', output: Cats purr.}]}
    assert: [{type: conversation-relevance, threshold: 0.9, config: {windowSize: 3}}]
  - vars: {_conversation: [{input: Hi, output: Hello}, {input: A trip?, output: Cats purr.}]}
"""


@pytest.fixture
def job(fake, tmp_path):
    def write(benchmark, rows, extension="jsonl", **parameters):
        (data := tmp_path / "data").mkdir(exist_ok=True)
        with (data / f"rows.{extension}").open("w") as file:
            if extension == "csv":
                flat = [
                    {k: v if isinstance(v, str) else json.dumps(v) for k, v in r.items()}
                    for r in rows
                ]
                csv.writer(file).writerows([flat[0], *(row.values() for row in flat)])
            else:
                file.write(
                    json.dumps(rows) if extension == "json" else "\n".join(map(json.dumps, rows))
                )
        (path := tmp_path / "job.json").write_text(
            json.dumps(
                {
                    "id": "j",
                    "provider_id": "deepeval",
                    "benchmark_index": 0,
                    "benchmark_id": benchmark,
                    "model": {"url": fake.url, "name": "fake"},
                    "parameters": {"data_dir": "data", "dataset_format": extension, **parameters},
                    "callback_url": parameters.get("callback_url", fake.url),
                }
            )
        )
        return "evalhub", path, "--out", tmp_path / "out"

    return write


def summary_in(folder):
    return json.loads((folder / "out" / "results_summary.json").read_text())


@pytest.mark.parametrize("extension", ["csv", "json", "jsonl"])
@pytest.mark.parametrize("benchmark", BENCHMARKS)
def test_each_benchmark_runs_from_each_format(job, fake, turnmark, tmp_path, benchmark, extension):
    fake.reply = lambda prompt: verdict(10)
    rows = [MULTI if "-" in benchmark else SINGLE] * 2

    done = turnmark(*job(benchmark, rows, extension, chatbot_role="A delivery assistant"))

    summary = summary_in(tmp_path)
    assert (done.status, summary["overall_score"], summary["num_examples_evaluated"]) == (0, 1, 2)
    assert summary["results"][0] == {
        "metric_name": f"{benchmark.replace('-', '_')}_score",
        "metric_value": 1,
    }
    assert not any("ann@" in prompt for prompt in fake.prompts)


def test_an_incomplete_row_is_unscored_with_its_reason_and_never_zero(job, turnmark, tmp_path):
    done = turnmark(*job("correctness", [SINGLE, SINGLE | {"expected_output": ""}]))

    reasons = (tmp_path / "out" / "results.jsonl").read_text().splitlines()
    assert (done.status, summary_in(tmp_path)["overall_score"]) == (3, 0.9)
    assert "needs expected_output" in json.loads(reasons[1])["reason"]


def test_as_an_adapter_it_reports_its_progress_and_results(job, turnmark, receiver):
    done = turnmark(*job("correctness", [SINGLE], callback_url=receiver.url), "--adapter")

    events = [json.loads(body)["benchmark_status_event"] for _, body in receiver.received]
    assert (done.status, events[0]["status"], events[-1]["status"]) == (0, "running", "completed")
    assert events[-1]["metrics"]["correctness_score"] == 0.9


def test_an_exported_job_runs_to_the_portals_score(project, fake, judge, turnmark, tmp_path):
    ingest(
        project, chat("a", *GOOD, expected_output="Friday"), chat("b", *BAD, expected_output="4 PM")
    )
    fake.reply = by_rules({"set for Friday": "It drops the time."})
    run = run_of(rubric_named(project, "Right", kind="correctness"), judge=judge)

    turnmark(
        "export",
        "evalhub",
        "--project=shop",
        "--dataset=chats",
        "--rubric=right",
        "--out",
        tmp_path,
    )
    done = turnmark("evalhub", tmp_path / "job.json", "--out", tmp_path / "out")

    mean = sum(run.results.values_list("score", flat=True)) / 2
    assert (done.status, summary_in(tmp_path)["overall_score"]) == (1, pytest.approx(mean))


def test_promptfoo_tests_keep_their_thresholds_and_windows_both_ways(
    project, fake, judge, turnmark, tmp_path
):
    (config := tmp_path / "in.yaml").write_text(PROMPTFOO)
    fake.reply = by_rules({"Cats purr": "It drifts."})
    turnmark("ingest", config, "--project=shop", "--dataset=chats")
    slugs = turnmark("rubrics", "import", config, "--project=shop").out.split()[::2]
    chosen = ["--project=shop", "--dataset=chats", *(f"--rubric={slug}" for slug in slugs)]

    results = json.loads(turnmark("evaluate", *chosen, "--json").out)["results"]
    turnmark("export", "promptfoo", *chosen, "--out", tmp_path)

    assert [(r["status"], r["score"]) for r in results if r["score"]] == [
        ("failed", 0.5),
        ("passed", 0.5),
    ]
    text = (tmp_path / "promptfooconfig.yaml").read_text()
    asserted = [
        (a["threshold"], a["config"]["windowSize"])
        for t in yaml.safe_load(text)["tests"]
        for a in t["assert"]
    ]
    assert (asserted, "{{" in text) == ([(0.9, 3), (0.5, 5)], False)
