"""Promise 2, from the judge's socket to the stored result, through real workers."""

from collections import Counter

from portal.judges.models import Judge
from portal.runs.actions import start_run
from portal.runs.reports import reports_of
from tests.fake_judge import hang, in_turn, raw, status, verdict
from tests.support.cast import begin_import, chat, delivery_rubric
from tests.support.site import ended

TROUBLES = {
    "hangs": ("timeout", hang()),
    "limits": ("rate_limited", status(429)),
    "breaks": ("provider_error", status(500)),
    "refuses": ("refused", raw("", "content_filter")),
    "babbles": ("unreadable", raw("I think it is fine, 10/10")),
    "truncates": ("unreadable", raw('{"reason": "It is", "score": 1', "length")),
    "overshoots": ("out_of_range", verdict(85)),
    "overflows": ("too_long", status(400, {"error": {"message": "maximum context length"}})),
}


def test_each_trouble_is_unscored_with_its_cause_and_enters_no_pass_rate(
    site, project, fake, judge
):
    replies = {name: in_turn(reply) for name, (_, reply) in TROUBLES.items()}
    replies["recovers"] = in_turn(status(429), status(503), verdict(9))
    replies["dislikes"] = in_turn(verdict(1), verdict(9))
    asked = Counter()

    def reply(prompt):
        name = next(name for name in replies if f"The judge {name} here." in prompt)
        asked[name] += 1
        return replies[name](prompt)

    fake.reply = reply
    Judge.objects.update(timeout=2)
    ended(
        begin_import(
            project, *(chat(name, f"The judge {name} here.", "Noted.") for name in replies)
        )
    )
    versions = [delivery_rubric(project).latest]

    run = ended(start_run(dataset=project.datasets.get(), versions=versions, judge=judge, by=None))

    results = {result.transcript.source_id: result for result in run.results.all()}
    assert run.results.count() == len(replies)
    for name, (trouble, _) in TROUBLES.items():
        assert (results[name].status, results[name].score, results[name].trouble) == (
            "unscored",
            None,
            trouble,
        )
    assert (results["recovers"].status, results["recovers"].value.usage.retries) == ("passed", 2)
    assert results["dislikes"].status == "failed"
    assert [asked[name] for name in ("dislikes", "babbles", "overshoots")] == [1, 1, 1]
    assert (reports_of(run)[0].rate.value, reports_of(run)[0].rate.cases) == (0.5, 2)
    assert project.failures.filter(lane="unscored").count() == len(TROUBLES)
