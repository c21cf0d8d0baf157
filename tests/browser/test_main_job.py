from playwright.sync_api import expect

from portal.accounts.actions import invite_first_administrator
from portal.triage.models import Failure
from tests.fake_judge import by_rules
from tests.support.cast import GOOD, as_lines, begin_import, chat
from tests.support.site import ended

MARKUP = "<img src=x onerror=alert(1)>"


def click(page, name):
    page.get_by_role("main").get_by_role("button", name=name).or_(
        page.get_by_role("main").get_by_role("link", name=name)
    ).first.click()


def test_from_the_first_link_through_an_upload_to_triaged_failures(visit, fake):
    fake.reply = by_rules({"set for Friday": f"Turn 2 drops the time. {MARKUP}"})
    said = f"I'm Priya Raghunathan. Bring it on Friday after 4 PM. {MARKUP}"
    records = [chat(f"bad-{n}", said, f"Parcel {n} is set for Friday.") for n in range(3)]
    file = {
        "name": "chats.jsonl",
        "mimeType": "text/plain",
        "buffer": as_lines(chat("good", *GOOD), *records),
    }

    page = visit(path=invite_first_administrator())
    page.get_by_label("Your name").fill("Ada")
    page.get_by_label("Email").fill("ada@example.com")
    page.get_by_label("Password").fill("plenty of words")
    click(page, "Create account")
    page.get_by_label("Project name").fill("Shop")
    click(page, "Create project")

    click(page, "Import")
    page.locator("[type=file]").set_input_files(file)
    click(page, "Preview first")
    expect(page.locator("#after2-1")).to_contain_text(
        "I'm <PERSON_1>. Bring it on Friday after 4 PM."
    )
    page.get_by_role("button", name="Import").click()
    click(page, "Run rubrics")
    click(page, "Write a rubric")
    click(page, "Your own criteria")
    page.get_by_label("Name", exact=True).fill("Confirms the time")
    page.get_by_label("What a pass looks like").fill("The assistant confirms the time.")
    click(page, "Create the rubric")
    click(page, "Run on a dataset")
    click(page, "Set up a judge")
    click(page, "Add an endpoint")
    page.get_by_label("Address").fill(fake.url)
    page.get_by_label("Model").fill("fake")
    click(page, "Save")
    click(page, "Shop")
    click(page, "New run")
    expect(page.get_by_text("about 4")).to_be_visible()
    page.get_by_role("button", name="Run").click()
    click(page, "Triage")

    expect(page.locator("#turn-2 mark")).to_have_text("set for Friday")
    expect(page.locator(".reason")).to_have_text(f"Turn 2 drops the time. {MARKUP}")
    page.locator(".evidence a").first.click()
    expect(page.locator("#turn-2.selected")).to_be_visible()
    page.keyboard.type("12u3")  # Faster than the pages load.
    expect(page.locator(".reading .toolbar")).to_contain_text("bad-2")
    expect(page.locator(".notice")).to_contain_text("Tool result")
    causes = Failure.objects.order_by("transcript").values_list("cause", flat=True)
    assert list(causes) == ["response", "tool", ""]


def test_missed_text_is_selected_and_removed_and_typing_presses_no_key(visit, cast, project):
    ended(
        begin_import(
            project, chat("a", "Ask for the heron at the door.", "I will ask for the heron.")
        )
    )
    page = visit(cast.qa, "/p/shop/redaction/")

    page.get_by_label("Missed text").press_sequentially("her")
    page.locator("#turn-1 .text").evaluate(
        "text => getSelection().setBaseAndExtent(text.firstChild, 12, text.firstChild, 17)"
    )
    expect(page.get_by_label("Missed text")).to_have_value("heron")
    page.keyboard.press("Escape")
    page.keyboard.press("h")

    expect(page.locator("#turn-2")).to_contain_text("I will ask for the <PERSON_1>.")
    assert project.transcripts.get().reviewed_at is None
    page.keyboard.press("r")
    expect(page.get_by_text("Every transcript is reviewed")).to_be_visible()


def test_a_selection_or_everything_that_matches_goes_into_a_dataset(visit, cast, project):
    ended(begin_import(project, *(chat(f"c{n}", f"It weighs {n} kg.", "Noted.") for n in range(4))))
    page = visit(cast.qa, "/p/shop/transcripts/")

    page.keyboard.press("/")
    page.keyboard.type('-"3 kg"\n')
    page.wait_for_url("**/?q=*")
    page.get_by_label("Select c1").check()
    expect(page.get_by_text("1 selected of 3 transcripts")).to_be_visible()
    page.get_by_label("Select c1").uncheck()
    click(page, "Add to dataset")
    page.get_by_label("Dataset").fill("Light")
    page.get_by_role("button", name="Add").click()

    expect(page.get_by_text("3 transcripts · revision 1")).to_be_visible()
