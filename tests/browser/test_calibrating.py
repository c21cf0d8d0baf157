import re

from playwright.sync_api import expect

from tests.support.cast import begin_import, delivery_rubric
from tests.support.labels import by_weight, parcels
from tests.support.site import ended, press

EACH = 20


def label_all(page, *, differs_once):
    page.get_by_role("link", name="Label", exact=True).click()
    for number in range(1, 2 * EACH + 1):
        expect(page.get_by_text(f"Conversation {number} of {2 * EACH}")).to_be_visible()
        is_bad = int(re.search(r"weighs (\d)", page.inner_text(".turns"))[1]) < 5
        if number == 1:
            page.locator("#turn-2").click()
            press(page, "n")
            page.keyboard.type("1 and 2 are no verdicts here\n")
            page.keyboard.press("Escape")
            page.keyboard.type("3u")
            expect(page.get_by_text("Taken back: Borderline")).to_be_visible()
            expect(page.get_by_label("Turns that show it")).to_have_value("2")
            is_bad ^= differs_once
        press(page, "2" if is_bad else "1")
    page.get_by_role("link", name="See whether people agree").click()


def test_from_blind_labels_by_two_members_to_an_adopted_pass_mark(
    visit, cast, project, fake, judge
):
    fake.reply = by_weight
    ended(begin_import(project, *parcels(bad=[2] * EACH, good=[6] * EACH)))
    rubric = delivery_rubric(project)
    qa = visit(cast.qa, "/p/shop/rubrics/delivery/calibration/")
    qa.get_by_role("link", name="New labelling task").click()
    qa.get_by_label("Dana Owner").check()
    qa.get_by_role("button", name="Create the task").click()

    label_all(qa, differs_once=False)
    label_all(owner := visit(cast.domain_owner, "/p/shop/"), differs_once=True)

    expect(owner.get_by_text("People agree.")).to_be_visible()
    owner.get_by_role("link", name="Settle 1 disagreement").click()
    expect(owner.get_by_text("1 and 2 are no verdicts here")).to_have_count(2)
    press(owner, "2" if "weighs 2" in owner.inner_text(".turns") else "1")
    owner.get_by_role("button", name="Calibrate on 40 conversations").click()
    wrongly_flagged = owner.locator("[value=flagged]:visible")
    expect(wrongly_flagged).to_have_text("20 of 20")
    owner.wait_for_load_state()
    owner.get_by_label("Pass mark").first.fill("0.5")
    expect(wrongly_flagged).to_have_text("0 of 20")
    owner.get_by_role("button", name="Adopt 0.40").click()

    expect(owner.get_by_role("heading", level=1)).to_contain_text("In review")
    assert rubric.latest.definition.threshold == 0.4
    assert set(rubric.questions.get().labels.values_list("is_blind", flat=True)) == {True}
