import pytest
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=window.ran=1>"


@pytest.fixture
def admin(new_tenant):
    tenant = new_tenant("admin")
    tenant.owner.remember("fare-rules depends on geo-cache.", occurred_at="2025-01-10", source=MARKUP)
    tenant.owner.remember("Team Ash owns geo-cache.", occurred_at="2025-01-10")
    tenant.owner.remember("Team Oak took over geo-cache from Team Ash.", occurred_at="2025-06-10")
    return tenant


@pytest.fixture
def page(browser, admin):
    """Afterwards, it must have asked no other server for anything, and have run no stored text."""
    page, requests, errors = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(admin.url)
    expect(page.locator("#token")).to_be_focused()
    page.keyboard.type(admin.token + "\n")
    expect(page.locator("#count")).to_contain_text("3 of 3")
    yield page
    assert page.evaluate("[window.ran, document.images.length]") == [None, 0]
    page.close()
    assert not errors and all(url.startswith(admin.url) for url in requests)


def press(page, name, within="body"):
    page.locator(within).get_by_text(name, exact=True).first.press("Enter")


def test_a_question_is_followed_through_time_and_retracted_by_keyboard(page, admin):
    page.locator("#question").press_sequentially("Who owns geo-cache?\n")
    expect(page.locator("#answers")).to_contain_text("Team Oak")
    page.fill("#day", "2025-03-01")
    expect(page.locator("#answers")).to_contain_text("Team Ash")
    press(page, "Now")
    page.fill("#question", "fare-rules")
    press(page, "Ask")
    expect(page.locator("#title")).to_have_text("Around fare-rules")
    press(page, "Drawn")
    page.locator("#drawn").get_by_role("button", name="fare-rules depends on geo-cache").press("Enter")
    expect(page.locator("#details cite")).to_have_text(MARKUP)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_have_text("Retracted.")
    assert not list(admin.owner.facts(subject="fare-rules"))


def test_names_are_merged_and_held_memories_and_leads_are_reviewed(page, admin):
    press(page, "Drawn")
    page.locator("#drawn").get_by_role("button", name="Team Oak", exact=True).press("Enter")
    page.locator("#other").press_sequentially("Team Quercus\n")
    expect(page.locator("#status")).to_have_text("Merged.")
    assert [fact.subject for fact in admin.owner.facts(predicate="owns")] == ["Team Quercus"]

    work = admin.owner.reading.take()
    claim = {"subject": "fare-rules", "predicate": "calls", "object": "geo-cache", "status": "arguable"}
    admin.owner.reading.submit(work.id, claims=[claim | {"sentence": "fare-rules depends on geo-cache."}])
    press(page, "Leads")
    press(page, "Confirm")
    expect(page.locator("#status")).to_have_text("Confirmed.")
    assert list(admin.owner.facts(predicate="calls"))

    press(page, "Leads")
    admin.owner.admin.set_write_mode("review")
    held = admin.owner.remember(MARKUP)
    press(page, "Held for review")
    expect(page.locator("details[open] blockquote")).to_have_text(MARKUP)
    press(page, "Confirm", "details[open]")
    expect(page.locator("details[open] blockquote")).to_have_count(0)
    assert admin.owner.get(held.id).status == "active"


def test_a_profile_is_read_and_forgotten(page, admin):
    for text in ("I live in Tartu.", "We moved to Porto last week.", "I'm allergic to walnuts."):
        admin.owner.remember(text, speaker="user")
    press(page, "Profile")
    expect(page.locator("#curation")).to_contain_text("walnuts")
    press(page, "Forget the whole profile")
    expect(page.locator("#status")).to_have_text("Forgotten.")
    assert admin.owner.profile(history=True).lines == ()
