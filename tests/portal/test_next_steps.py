from portal.overview.steps import next_steps
from portal.transcripts.actions import mark_reviewed
from tests.fake_judge import by_rules
from tests.support.cast import BAD, FAULTS, GOOD, chat, delivery_rubric, ingest, run_of, user_named


def titles(project, user):
    return [step.title for step in next_steps(project, user)]


def test_the_steps_follow_a_team_from_its_first_import_to_its_first_failure(project, fake, judge):
    admin = project.memberships.get().user
    assert titles(project, admin) == ["Import some conversations"]

    ingest(project, chat("good", *GOOD), chat("bad", *BAD))
    assert titles(project, admin) == ["Check the redaction", "Write a rubric"]

    mark_reviewed(transcripts=project.transcripts.filter(source_id="good"), by=admin)
    rubric = delivery_rubric(project)
    assert titles(project, admin) == [
        "Run “Delivery”",
        "Invite your colleagues",
        "Agree on “Delivery”",
        "Calibrate “Delivery”",
        "Import newer conversations",
    ]

    fake.reply = by_rules(FAULTS)
    run_of(rubric, judge=judge)
    assert titles(project, admin) == [
        "Triage 1 failure",
        "Invite your colleagues",
        "Agree on “Delivery”",
        "Calibrate “Delivery”",
        "Put your rubrics on a schedule",
        "Import newer conversations",
    ]


def test_only_someone_who_can_invite_colleagues_is_told_to(project):
    tester = user_named("Quinn Tester")
    project.memberships.create(user=tester, roles=["qa"])
    ingest(project, chat("good", *GOOD))
    delivery_rubric(project)

    assert "Invite your colleagues" not in titles(project, tester)
