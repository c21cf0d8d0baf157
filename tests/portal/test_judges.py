import pytest

from portal.embedded import local_judge
from portal.judges.keys import key_of
from portal.judges.models import Judge
from tests.fake_judge import knows_the_check, status, verdict
from tests.support.cast import BAD, chat, delivery_rubric, ingest, rubric_named, run_of, text_of
from tests.support.services import settle

LIMITS = {"concurrency": 4, "timeout": 30}


def save(cast, judge=None, **data):
    path = f"/judges/{judge.pk}/edit/" if judge else "/judges/new/"
    return cast.operator.post(path, LIMITS | data, follow=True)


def check(cast, judge):
    cast.operator.post(f"/judges/{judge.pk}/act/", {"action": "checking"})
    settle()
    return text_of(cast.viewer.get(judge.get_absolute_url()))


def test_a_key_is_encrypted_at_rest_and_never_shown_again(cast, fake):
    save(cast, url=f"{fake.url}/chat/completions", model="m", key=" sk-zebra ")

    judge = Judge.objects.get()
    assert (judge.url, key_of(judge)) == (fake.url, "sk-zebra")
    assert b"zebra" not in bytes(judge.sealed_key)
    assert b"zebra" not in cast.operator.get(f"/judges/{judge.pk}/edit/").content


def test_the_test_button_asks_the_judge_and_saves_nothing(cast, fake):
    assert "The judge answered" in text_of(save(cast, url=fake.url, model="m", key="sk-1", test=""))
    fake.reply = lambda prompt: status(401)
    assert "refused the API key" in text_of(save(cast, url=fake.url, model="m", test=""))

    assert fake.headers[0]["Authorization"] == "Bearer sk-1"
    assert not Judge.objects.exists()


def test_another_model_keeps_the_key_but_is_another_judge(cast, fake, judge):
    save(cast, judge, url=fake.url, model="fake-2", name="Fake")

    old, new = Judge.objects.order_by("pk")
    assert (old.is_retired, old.sealed_key, old.model) == (True, None, "fake-1")
    assert (new.slug, key_of(new)) == ("fake", "sk-secret")


@pytest.mark.parametrize("url", ["example.com/v1", "ftp://example.com", "https://a:b@example.com"])
def test_an_unusable_address_is_refused(cast, url):
    assert "url" in save(cast, url=url, model="m").context["form"].errors


def test_a_judge_that_tells_the_known_cases_apart_passes_the_check(cast, fake, judge):
    fake.reply = knows_the_check

    assert "It passed the judge check." in check(cast, judge)


def test_a_judge_that_fails_the_check_is_flagged_wherever_its_scores_show(
    cast, project, fake, judge
):
    fake.reply = lambda prompt: verdict(3)
    ingest(project, chat("a", *BAD))
    run = run_of(delivery_rubric(project), judge=judge)

    assert "It failed the judge check." in check(cast, judge)

    pages = [
        ("run", run.pk),
        ("runs",),
        ("triage",),
        ("overview",),
        ("transcript", run.results.get().transcript_id),
    ]
    for page in pages:
        assert "Judge failed its check" in text_of(cast.viewer.open(*page)), page


def test_an_exact_check_does_not_share_the_flag_of_its_runs_judge(cast, project, judge):
    ingest(project, chat("a", *BAD))
    exact = rubric_named(project, "Says the time", kind="must_say", phrases=["4 PM"])
    run_of(exact, delivery_rubric(project), judge=judge)
    Judge.objects.update(failed_check=True)

    listed = text_of(cast.viewer.open("failures"))

    assert "Says the time" in listed
    assert "failed its check" not in listed
    assert b"Its judge failed its check" not in cast.viewer.open("triage").content


def test_a_wrong_key_is_not_held_against_the_model(cast, fake, judge):
    fake.reply = lambda prompt: status(401)

    assert "refused the API key" in check(cast, judge)
    assert not Judge.objects.get().failed_check


def test_the_local_judges_page_gives_sizes_before_anything_is_downloaded(cast):
    page = text_of(cast.operator.get("/judges/local/"))

    assert local_judge.RECOMMENDED.name in page
    assert "Download 2.5 GB" in page
    assert "It cannot judge" in page


def test_a_model_that_cannot_be_installed_says_so_and_offers_another(cast, tmp_path):
    page = cast.operator.post("/judges/local/", {"model": tmp_path, "confirmed": ""}, follow=True)
    settle()

    assert "Choose another model" in text_of(cast.operator.get(page.request["PATH_INFO"]))
