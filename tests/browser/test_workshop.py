from playwright.sync_api import expect

from portal.rubrics.actions.files import import_rubrics, parse_rubrics
from portal.sample.actions import DATA
from portal.transcripts.sanitizing import sanitize_here
from tests.fake_judge import by_rules
from tests.support.site import press

WORKSHOP = "/p/shop/rubrics/delivery-change-confirmation/"
SEEN_AT_ONCE = {"Friday, and the driver": "Drops the time.", '4 PM."': "Loses the access note."}
NEW_STEP = "Check that the assistant does more than repeat the request."


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def edit(page, label, change):
    field = page.get_by_label(label, exact=True)
    field.fill(change(field.input_value()))


def approve(page):
    page.goto(WORKSHOP)
    button(page, "Approve").click()


def test_three_members_take_the_delivery_rubric_from_draft_to_approved(
    visit, cast, project, fake, judge
):
    delivery = parse_rubrics((DATA / "rubrics.yaml").read_bytes())[:1]
    import_rubrics(project=project, files=delivery, sanitize=sanitize_here, by=cast.qa.user)
    lenient = by_rules(SEEN_AT_ONCE)
    strict = by_rules(SEEN_AT_ONCE | {"You would like": "Only repeats the request."})
    fake.reply = lambda prompt: (strict if NEW_STEP in prompt else lenient)(prompt)
    qa, owner, developer = (
        visit(each, WORKSHOP) for each in (cast.qa, cast.domain_owner, cast.developer)
    )

    # Two edit at once.
    for page in (qa, developer):
        press(page, "e")
    edit(qa, "Pass mark", lambda _: "0.75")
    edit(developer, "What a pass looks like", lambda text: f"{text} It says that it is done.")
    button(qa, "Save as a new version").click()
    expect(qa.get_by_text("Version 2 by Quinn Tester")).to_be_visible()
    button(developer, "Save as a new version").click()
    expect(developer.get_by_role("alert")).to_contain_text("Quinn Tester saved version 2")
    expect(developer.get_by_label("Pass mark")).to_have_value("0.75")
    button(developer, "Save as a new version").click()
    expect(developer.get_by_text("The criteria changed, but the steps did not.")).to_be_visible()
    button(developer, "Ask for review").click()
    expect(developer.get_by_role("heading", level=1)).to_contain_text("In review")

    # All three approve, and a counterexample blocks it.
    press(developer, "t")
    expect(developer.get_by_text("It gets 1 of 4 wrong.")).to_be_visible()
    for page in (qa, owner, developer):
        approve(page)
    expect(developer.locator("#approval")).to_contain_text("the examples block it")
    expect(developer.locator("#approval")).to_contain_text("Repeats everything without confirming.")

    # The domain owner requests a change, and suggests its wording.
    owner.get_by_label("Your review").press_sequentially("Step 1 is too weak, @qu")
    owner.keyboard.press("Tab")
    button(owner, "Request changes").click()
    expect(owner.locator("#approval")).to_contain_text("Changes requested")
    owner.get_by_title("Comment or suggest").first.click()
    owner.get_by_text("Suggest other wording").first.click()
    owner.get_by_label("Suggested wording for step 1").fill(NEW_STEP)
    button(owner, "Comment").first.click()
    expect(button(owner, "Accept the wording")).to_be_visible()
    qa.goto("/p/shop/inbox/")
    qa.get_by_role("link", name="Dana Owner mentioned you").click()
    button(qa, "Accept the wording").click()
    expect(qa.get_by_text("Version 4 by Quinn Tester")).to_be_visible()

    # The new version needs its own try and its own approvals.
    expect(qa.locator("#approval .met")).to_have_count(0)
    press(qa, "t")
    expect(qa.get_by_text("Since version 3: 1 now right, 0 now wrong.")).to_be_visible()
    for page in (qa, owner, developer):
        approve(page)

    expect(developer.get_by_role("heading", level=1)).to_contain_text("Approved")
    assert [v.number for v in project.rubrics.get().versions.all() if v.is_approved] == [4]
