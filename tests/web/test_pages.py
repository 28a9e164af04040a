"""The dashboard's pages, its login and its guards, without a browser."""

import re

import pytest

from teddy.operations import access, status
from teddy_web.dashboard.visitors import COOKIE
from teddy_web.limits import BODY_BYTES
from tests.support import outcomes
from tests.support.web import browser, issue, words

HERE = "/profiles/default"


@pytest.fixture
def database_url(sqlite_url):
    """The pages make no query of their own."""
    return sqlite_url


def test_every_link_leads_to_a_page_that_keeps_the_policy(world):
    made, web = outcomes.one_of_each(world), browser(world)
    seen, waiting = set(), {"/fleet", "/login"}

    while waiting:
        seen.add(path := waiting.pop())
        reply = web.get(path, follow_redirects=True)
        policy = reply.headers["content-security-policy"]
        assert reply.status_code == 200, path
        assert policy.startswith("default-src 'none'")
        if reply.headers["content-type"].startswith("text/html"):
            assert "unsafe" not in policy
            assert "frame-ancestors 'none'" in policy
            assert reply.headers["cache-control"] == "no-store"
            assert not re.search(r"<style|<script(?![^>]* src=)| (style|on\w+)=", reply.text)
            links = re.findall(r'(?:href|src)="([^"#?]+)', reply.text)
            assert all(re.match("/(?!/)", link) for link in links)
            waiting |= set(links) - seen

    assert seen >= {f"/profiles/{name}/runs/{run_id}" for name, run_id in made.items()}


def test_a_login_returns_to_the_page_that_was_wanted_and_to_no_other_site(world):
    web = browser(world, None)
    form = web.get(f"{HERE}/lore").headers["location"]
    assert web.post(form, data={"token": " admin-token\n"}).headers["location"] == f"{HERE}/lore"

    for wanted in ("//elsewhere.invalid", "https://elsewhere.invalid", "/\\elsewhere.invalid"):
        reply = web.post("/login", params={"next": wanted}, data={"token": "admin-token"})
        assert reply.headers["location"] == "/"


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_the_cookie_is_guarded_and_is_not_the_token(world, scheme):
    origin = {"Origin": f"{scheme}://testserver"}
    reply = browser(world, None).post("/login", data={"token": "admin-token"}, headers=origin)

    value, *flags = reply.headers["set-cookie"].split("; ")
    assert "admin-token" not in value
    assert {"HttpOnly", "SameSite=lax"} <= set(flags)
    assert ("Secure" in flags) == (scheme == "https")


def test_logging_out_ends_a_copy_of_the_cookie_too(world):
    web = browser(world)
    cookie = web.cookies[COOKIE]
    web.post("/logout")
    assert web.get(HERE, headers={"Cookie": f"{COOKIE}={cookie}"}).status_code == 303


def test_the_api_takes_no_cookie(world):
    assert browser(world).get(f"/v1{HERE}/scene").status_code == 401


def test_looking_at_a_link_does_not_spend_it(world):
    web, link = browser(world, None), access.create_link(world.runtime, name="default").url
    assert web.get(link).status_code == 200
    assert web.post(link).headers["location"] == HERE
    assert web.post(link).headers["location"] == HERE  # It is used, but they are logged in.
    assert "used or expired" in browser(world, None).post(link).text


def test_two_teddys_on_one_host_keep_their_logins_apart(world):
    web = browser(world, None)
    for port in (8331, 8332):
        web.post(f"http://testserver:{port}/login", data={"token": "admin-token"})
    web.post("http://testserver:8332/logout")
    assert web.get(f"http://testserver:8331{HERE}").status_code == 200
    assert web.get(f"http://testserver:8332{HERE}").status_code == 303


@pytest.mark.parametrize(
    ("headers", "accepted"),
    [
        ({"Sec-Fetch-Site": "same-origin"}, True),
        ({"Origin": "http://testserver"}, True),
        ({"Sec-Fetch-Site": "cross-site"}, False),
        ({"Sec-Fetch-Site": "same-site"}, False),
        ({"Origin": "http://testserver:8000"}, False),
        ({"Origin": "null"}, False),
        ({}, False),
    ],
)
def test_a_form_counts_only_from_teddys_own_pages(world, headers, accepted):
    web = browser(world)
    del web.headers["Sec-Fetch-Site"]

    assert web.post(f"{HERE}/pause", headers=headers).status_code == (303 if accepted else 403)
    assert status.profile_status(world.runtime, "default").dreaming.paused == accepted
    assert web.post("/logout", headers=headers).status_code == (303 if accepted else 403)


def test_logins_are_limited_to_ten_a_minute(world, seconds):
    web = browser(world, None)

    wrong = [web.post("/login", data={"token": "wrong"}) for _ in range(10)]
    seconds[0] += 2
    refused = web.post("/login", data={"token": "admin-token"})

    assert {reply.status_code for reply in wrong} == {401}
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "4")
    assert web.app.state.logins.wait_for("another address") == 0
    seconds[0] += 4
    assert web.post("/login", data={"token": "admin-token"}).status_code == 303


def test_a_form_is_bounded_too(world):
    reply = browser(world, None).post("/login", data={"token": "x" * BODY_BYTES})
    assert reply.status_code == 413


def test_a_scope_opens_its_own_pages_alone(world):
    outcomes.published(world)
    pages = {"status": HERE, "scene": f"{HERE}/screen", "lore": f"{HERE}/lore"}

    for scope, home in pages.items():
        web = browser(world, issue(world, scope).token)
        start = web.get("/", follow_redirects=True)
        assert start.url.path == home
        assert ("radio" in start.text) == (scope == "lore")
        assert ("workshop" in start.text) == (scope == "scene")
        assert "Run now" not in start.text
        closed = {*pages.values(), "/fleet", f"{HERE}/tokens"} - {home, HERE}
        assert {web.get(path).status_code for path in closed} == {403}
        forms = ("runs", "runs/1/cancel", "pause", "resume", "resolve", "tokens", "tokens/1/revoke")
        for path in (*(f"{HERE}/{form}" for form in forms), "/fleet/pause", "/fleet/resume"):
            assert web.post(path).status_code == 403, path


def test_a_token_without_pages_cannot_log_in(world):
    reply = browser(world, None).post("/login", data={"token": issue(world, "ingest").token})
    assert (reply.status_code, "set-cookie" in reply.headers) == (403, False)


def test_an_embed_link_shows_the_scene_until_it_is_revoked(world):
    outcomes.published(world)
    admin, anyone = browser(world), browser(world, None)
    made = admin.post(f"{HERE}/tokens", data={"scopes": "scene", "label": "<b>blog</b>"}).text
    link = re.search(r"/embed/[\w-]+", made)[0]

    assert "&lt;b&gt;blog" in made
    assert "frame-ancestors" not in anyone.get(link).headers["content-security-policy"]
    assert "workshop" in anyone.get(f"{link}/scene.svg").text
    assert anyone.get(f"/embed/{issue(world, 'scene', 'lore').token}").status_code == 404
    assert anyone.get("/embed/admin-token").status_code == 404

    admin.post(re.search(r'action="(\S+/revoke)"', made)[1])
    assert anyone.get(link).status_code == anyone.get(f"{link}/scene.svg").status_code == 404
    assert "frame-ancestors" not in (ended := anyone.get(link)).headers["content-security-policy"]
    assert "This link is wrong, revoked or expired." in words(ended)


def test_the_buttons_do_what_they_say(world):
    outcomes.suppressed(world)
    web = browser(world)

    def press(path, **form):
        return web.post(path, data=form, follow_redirects=True).raise_for_status().text

    assert re.search("Until <time[^>]*>tomorrow 13:00", press(f"{HERE}/pause", duration="1d"))
    assert "The run has not started yet" in press(f"{HERE}/runs", job="dreaming")
    (queued,) = (item for item in world.items("dreaming") if item.reason == "queued")
    assert "The run was cancelled" in press(f"{HERE}/runs/{queued.run_id}/cancel")
    assert "paused for all profiles" in press("/fleet/pause")
    assert "the pause of all profiles still holds" in press(f"{HERE}/resume")
    assert "paused for all profiles" not in press("/fleet/resume")
    assert not status.profile_status(world.runtime, "default").dreaming.paused


def test_a_wrong_address_gets_a_page_that_says_why(world):
    web = browser(world)
    for path, code, cause in [
        ("/profiles/nobody", 404, "no profile named"),
        ("/fleet?q=<i>", 200, "No name holds <q>&lt;i&gt;"),
        (f"{HERE}/pause", 405, "This address belongs to a button"),
        (f"{HERE}/runs/nothing", 404, "no run"),
        (f"{HERE}?cursor=x", 422, "cursor"),
    ]:
        reply = web.get(path)
        assert (reply.status_code, cause in reply.text) == (code, True), path
