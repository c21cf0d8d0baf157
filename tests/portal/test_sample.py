from portal.accounts.models import Project
from tests.support.cast import text_of
from tests.support.services import settle


def test_the_sample_fills_the_queue_with_real_failures_and_needs_no_judge(cast):
    cast.admin.post("/sample/")
    settle()

    sample = Project.objects.get(slug="sample-project")
    assert sample.datasets.get().entries.count() == 40
    assert sample.failures.exclude(lane="unscored").count() >= 10
    assert sample.transcripts.filter(search_text__contains="<person_1>").exists()
    assert not sample.transcripts.filter(search_text__contains="@example.").exists()
    delivery = sample.rubrics.get(slug="delivery-change-confirmation")
    assert delivery.examples.filter(expect="fail", is_model_written=True).count() == 3
    assert "Open the queue" in text_of(cast.admin.get(sample.get_absolute_url()))


def test_a_second_sample_gets_a_name_of_its_own(cast):
    for _ in range(2):
        cast.admin.post("/sample/")

    assert Project.objects.filter(slug="sample-project-2").exists()
    assert cast.qa.post("/sample/").status_code == 403
