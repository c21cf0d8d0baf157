from playwright.sync_api import expect

SAID = ("I am vegetarian.", "Suggest a starter.", "And a drink?", "Now suggest a main course.")


def test_a_script_catches_a_forgetful_bot_and_passes_once_it_is_mended(visit, cast, live):
    operator = visit(cast.operator, "/p/shop/scripts/bots/new/")
    operator.get_by_label("Name").fill("Cook")
    operator.get_by_label("Address").fill(f"{live.url}/v1")
    operator.get_by_label("Model").fill("cook")
    operator.get_by_role("button", name="Save").click()
    page = visit(cast.domain_owner, "/p/shop/scripts/new/")
    page.get_by_label("Name").fill("Remembers the diet")
    page.get_by_label("What the user wants").fill("A vegetarian dinner")
    for text in SAID:
        page.get_by_label("The user says").last.fill(text)
        page.get_by_role("button", name="Add an exchange").click()
    page.get_by_label("It must not say").nth(3).fill("steak\nchicken")
    page.get_by_role("button", name="Save").click()

    def play(version):
        page.goto("/p/shop/scripts/play/")
        page.get_by_label("Its version now").fill(version)
        page.get_by_role("button", name="Play").click()
        expect(page.get_by_role("heading", level=1)).to_contain_text("Done")

    expect(page.get_by_text("Saved Remembers the diet.")).to_be_visible()
    play("1")
    page.get_by_role("main").get_by_role("link", name="Triage").click()
    expect(page.locator("#turn-8 mark")).to_have_text("steak")
    live.memory = 9
    play("2")
    expect(page.locator(".rate strong").first).to_have_text("100%")
