"""A real Chromium on the dashboard, with real workers, Redis and PostgreSQL behind it."""

import re

import pytest
from playwright.sync_api import expect
from sqlalchemy import delete

from teddy.db.database import Database
from teddy.runs.tables import receipts
from tests.support.browser import STILL, chromium, new_page
from tests.support.cluster import TOKEN
from tests.support.servers import eventually
from tests.support.stand_ins import SCENE, proposal, silence
from tests.support.world import NO_SLOTS

MARKUP = "<img src=x onerror=\"document.title='ran'\"><b>Likes</b> tea & <script>cake</script>"
NO_LIMITS = {"schedule": NO_SLOTS, "quiet_hours": None, "idle_for": 0}


@pytest.fixture
def page(cluster):
    """Fails the test if a script broke, the policy was violated, or another host was asked."""
    faults, asked = [], []
    with chromium(STILL) as browser:
        page = new_page(browser, base_url=cluster.url)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: asked.append(request.url))
        yield page
    assert not faults
    assert all(url.startswith(cluster.url) for url in asked)


def log_in(page, token):
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


def test_an_owner_sees_the_scene_learns_why_it_was_silent_and_resolves(
    cluster, page, model, receiver, postgresql_url
):
    cluster.up()
    dreaming = NO_LIMITS | {"channel": receiver.channel}
    cluster.put(timezone="Europe/Berlin", ambient={"min_interval": 0}, dreaming=dreaming)
    cluster.put("neighbour")
    scopes = {"scopes": ["status", "scene", "lore", "control"]}
    own, other = (
        cluster.post("/tokens", scopes, name)["token"] for name in ("default", "neighbour")
    )

    # Refused with no login, with a wrong token, and with another profile's.
    page.goto("/profiles/default")
    log_in(page, "a guess")
    expect(page.get_by_role("alert")).to_contain_text("wrong")
    log_in(page, other)
    expect(page.get_by_role("heading")).to_have_text("Not allowed")
    assert page.goto("/profiles/default/scene.svg").status == 403
    press(page, "Use another token", "link")
    log_in(page, own)
    expect(page.get_by_role("heading", level=1)).to_have_text("First steps")
    press(page, "Overview", "link")

    # The scene follows new messages, with no reload.
    picture = page.locator("#scene img")
    expect(picture).to_have_attribute("alt", re.compile("asleep"))
    page.evaluate("window.notReloaded = true")
    for revision, location in enumerate(("workshop", "garden"), 1):
        model.propose = lambda packet, location=location: proposal(
            packet,
            scene=SCENE | {"location": location},
            lore=[{"text": MARKUP, "source_ids": [packet["sources"][0]["id"]]}],
        )
        cluster.talk()
        expect(picture).to_have_attribute("alt", re.compile(location))
        expect(picture).to_have_attribute("src", re.compile(f"revision={revision}"))
    eventually(lambda: picture.evaluate("image => image.complete && image.naturalWidth"))
    assert page.evaluate("window.notReloaded")

    # Why a run was silent.
    model.dream = silence
    press(page, "Run now: Dreaming")
    expect(page.locator("#dreaming")).to_contain_text("had nothing worth saying")
    page.locator("#history").get_by_role("link", name="nothing worth saying").click()
    expect(page.locator("#run")).to_contain_text("model_silent")
    expect(page.locator("#run")).to_contain_text("It ended, and nothing was sent")
    expect(page.locator("details")).to_contain_text("no agent session by design")

    # A handoff that loses its receipt is stuck until it is resolved.
    del model.dream
    cluster.talk()
    press(page, "Overview", "link")
    press(page, "Run now: Dreaming")
    eventually(lambda: "send attempted" in cluster.logs, what="the send")
    expect(page.locator("#dreaming")).to_contain_text("until it is confirmed in the chat")
    (letter,) = receiver.letters
    db = Database(postgresql_url)
    with db.write() as tx:
        tx.execute(delete(receipts).filter_by(run_id=letter["run_id"]))
    db.close()
    expect(page.locator("#dreaming .stuck")).to_contain_text("missing or damaged")
    press(page, "It arrived")
    expect(page.get_by_text("Your decision is recorded")).to_be_visible()
    expect(page.locator("#dreaming .stuck")).to_have_count(0)
    assert cluster.get(f"/runs/{letter['run_id']}")["reason"] == "resolved_by_operator"
    assert receiver.letters == [letter]

    # Markup in lore is text.
    press(page, "Field book", "link")
    entry = page.locator(".entry", has_text="Likes")
    expect(entry.locator(".story")).to_have_text(MARKUP)
    expect(entry.locator(".story *")).to_have_count(0)
    entry.get_by_text("Change", exact=True).click()
    entry.get_by_role("link", name="Delete…").click()
    press(page, "Delete for good")
    expect(page.get_by_role("heading", name="Field book", exact=True)).to_be_visible()
    expect(entry).to_have_count(0)

    press(page, "Log out")
    expect(page.get_by_label("Token")).to_be_visible()
    page.goto("/profiles/default")
    expect(page).to_have_url(re.compile(r"/login\?"))

    # The link that `teddy up` printed works, once.
    link = re.search(r"Open the dashboard: (\S+)", cluster.logs)[1]
    page.goto(link)
    expect(page.get_by_role("link", name="Fleet")).to_be_visible()
    press(page, "Log out")
    expect(page.get_by_label("Token")).to_be_visible()
    page.goto(link)
    expect(page.get_by_role("alert")).to_contain_text("used or expired")


def test_the_page_says_when_it_is_behind_and_when_teddy_is_away(cluster, page):
    _, status, web = cluster.serve("scheduler", "status", "web")
    eventually(lambda: cluster.get("/status")["projection"]["swept_at"], what="a sweep")
    page.goto("/profiles/default")
    log_in(page, TOKEN)
    expect(page.locator("#notices")).not_to_contain_text("behind")

    status.terminate()
    status.wait()
    press(page, "Run now: Ambient")
    expect(page.locator("#notices")).to_contain_text("The history is behind")
    expect(page.locator("#ambient")).to_contain_text("has not started yet")
    expect(page.locator("#history")).to_contain_text("Nothing has run yet")

    cluster.serve("status")
    expect(page.locator("#history")).to_contain_text("has not started yet")
    expect(page.locator("#notices")).not_to_contain_text("behind")

    web.terminate()
    expect(page.get_by_text("Teddy cannot be reached")).to_be_visible()
