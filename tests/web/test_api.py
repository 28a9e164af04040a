"""The routes, as an agent or a script calls them."""

import re
from datetime import timedelta
from pathlib import Path

import pytest

from teddy.contracts.access import Scope
from teddy_web.limits import BODY_BYTES, BODY_DEPTH
from tests.support import outcomes
from tests.support.stand_ins import SCENE, SECRET
from tests.support.web import bearer, client, issue
from tests.support.world import exchanges

HERE = "/v1/profiles/default"
JSON = {"Content-Type": "application/json"}
MANUAL = (Path(__file__).parents[2] / "docs/developer/api.md").read_text()


@pytest.fixture
def api(world):
    return client(world)


def documented():
    """What the manual's tables say that each route needs."""
    rows = re.findall(r"^\| `([A-Z]+) (\S+)` \| ([a-z, ]+) \|", MANUAL, re.MULTILINE)
    return {
        (method, path.replace("…", "/v1/profiles/{name}")): set(needs.split(", "))
        for method, path, needs in rows
    }


def test_the_manual_lists_every_route(api):
    paths = api.get("/openapi.json").json()["paths"]
    served = {(method.upper(), path) for path in paths for method in paths[path]}
    assert documented().keys() == served | {("GET", "/openapi.json")}


def test_every_route_needs_what_the_manual_says(world):
    world.configure("other")
    api, scopes = client(world, None), set(Scope) - {Scope.METRICS}
    stranger = issue(world, *scopes, profile="other").token

    for (method, path), needs in documented().items():
        address = re.sub(r"{\w+}", "1", path.replace("{name}", "default"))

        def answer(token=None, method=method, address=address):
            return api.request(method, address, headers=bearer(token) if token else {}).status_code

        if needs == {"nothing"}:
            assert answer() == 200
            continue
        assert answer() == answer("wrong") == 401, path
        if path != "/openapi.json":
            assert answer(stranger) == 403, path
        if needs == {"admin"}:
            assert answer(issue(world, *Scope, profile=None).token) == 403, path
        elif needs != {"any"}:
            owner = "default" if "{name}" in path else None
            assert answer(issue(world, *needs, profile=owner).token) not in (401, 403), path
            for scope in needs:
                assert answer(issue(world, *scopes - {scope}, profile=owner).token) == 403, path


def test_a_refusal_does_not_tell_whether_a_profile_exists(world):
    world.configure("other")
    api = client(world, issue(world, "scene").token)
    assert api.get("/v1/profiles/other/scene").text == api.get("/v1/profiles/nobody/scene").text


def test_messages_become_a_scene_and_a_history(world, api):
    posted = {"messages": exchanges(2, world.now)}
    added = [api.post(f"{HERE}/messages", json=posted).json()["sources_added"] for _ in range(2)]
    world.settle()

    assert added == [2, 0]
    assert api.get(f"{HERE}/scene").json()["scene"] == SCENE
    assert "workshop" in api.get(f"{HERE}/context").json()["context"]
    (item,) = api.get(f"{HERE}/history?job=ambient&category=published").json()["items"]
    assert api.get(f"{HERE}/runs/{item['run_id']}").json() == item
    assert api.get(f"{HERE}/runs/{item['run_id']}/explanation").json()["run"] == item
    assert api.get(f"{HERE}/status").json()["ambient"]["last_run"] == item
    assert api.get(f"{HERE}/week").json()["days"][-1]["counts"] == {"published": 1}
    assert api.get("/v1/status").json()["categories"] == {"published": 1}

    (entry,) = api.get(f"{HERE}/lore").json()["items"]
    assert api.delete(f"{HERE}/lore/{entry['id']}").status_code == 204
    assert api.get(f"{HERE}/lore").json()["items"] == []

    world.clock.advance("8h")
    assert api.get(f"{HERE}/scene").json()["scene"] is None
    assert api.get(f"{HERE}/context").json()["context"] is None


def test_one_bad_message_refuses_them_all(world, api):
    posted = exchanges(1, world.now) + exchanges(1, world.now + timedelta(hours=1))
    assert api.post(f"{HERE}/messages", json={"messages": posted}).status_code == 422
    assert api.post(f"{HERE}/messages", json={"messages": posted[:2]}).json()["sources_added"] == 1


def test_settings_merge_and_only_the_admin_sets_a_channel(world, api):
    channel = {"dreaming": {"channel": world.receiver.channel}}
    owner = bearer(issue(world, "control").token)

    assert api.put(HERE, json=channel, headers=owner).status_code == 403
    assert SECRET not in api.put(HERE, json=channel).raise_for_status().text
    merged = api.put(HERE, json={"timezone": "Asia/Tokyo"}, headers=owner).json()
    assert (merged["timezone"], merged["dreaming"]["channel"]["kind"]) == ("Asia/Tokyo", "webhook")


def test_profiles_are_listed_in_pages_and_deleted(api):
    for name in "abc":
        api.put(f"/v1/profiles/{name}").raise_for_status()
    api.delete("/v1/profiles/b").raise_for_status()

    assert api.get("/v1/profiles?limit=2").json() == {"items": ["a", "c"], "next": "c"}
    assert api.get("/v1/profiles?cursor=c").json() == {"items": ["default"], "next": None}


def test_runs_are_started_cancelled_paused_and_resolved(world, api):
    def dream():
        run_id = api.post(f"{HERE}/runs", json={"job": "dreaming"}).json()["run_id"]
        world.settle()
        return world.item(run_id).reason

    stuck = outcomes.unresolved(world)
    queued = api.post(f"{HERE}/runs", json={"job": "ambient"}).json()["run_id"]
    assert api.post(f"{HERE}/runs/{queued}/cancel").json()["reason"] == "execution_cancelled"
    assert api.post(f"{HERE}/runs/{queued}/cancel").status_code == 409

    for scope in (HERE, "/v1"):
        api.post(f"{scope}/pause", json={"duration": "1d"}).raise_for_status()
        assert dream() == "paused"
        assert api.post(f"{scope}/resume").json() == {"paused_until": None}
    assert dream() == "receipt_integrity_failure"

    assert api.post(f"{HERE}/resolve", json={"run_id": queued}).status_code == 409
    assert api.post(f"{HERE}/resolve").json() == {"run_id": stuck, "decision": "assume_sent"}
    assert dream() == "cooldown"


def test_a_mistake_gets_one_line_that_names_the_cause(api):
    def post(body, headers=JSON):
        return api.post(f"{HERE}/messages", content=body, headers=headers)

    for reply, status, cause in [
        (api.get("/v1/profiles/nobody/status"), 404, "nobody"),
        (api.get(f"{HERE}/runs/%00"), 404, "no run"),
        (api.get(f"{HERE}/history?limit=201"), 422, "limit"),
        (api.get(f"{HERE}/history?cursor=x"), 422, "cursor"),
        (api.get(f"{HERE}/history?category=suppresed"), 422, "suppressed"),
        (api.get(f"{HERE}/history?job=dream"), 422, "dreaming"),
        (api.post(f"{HERE}/runs", json={"job": "dreaming"}), 409, "Dreaming is off"),
        (api.put(HERE, json={"timezone": "Mars/Olympus"}), 422, "timezone"),
        (post(b'{"messages": ['), 422, "not JSON"),
        (post(b'{"messages": []}', {"Content-Type": "text/plain"}), 422, "Content-Type"),
    ]:
        assert reply.status_code == status, reply.url
        assert cause in reply.json()["detail"]
        assert "\n" not in reply.json()["detail"]


def test_a_body_is_bounded_in_size_and_depth(world, api):
    def post(content):
        return api.post(f"{HERE}/messages", content=content, headers=JSON)

    full = b'{"messages": []}'.ljust(BODY_BYTES)
    assert post(full).status_code == 200
    assert post(full + b" ").status_code == 413
    assert post(iter([full, b" "])).status_code == 413  # With no declared length.

    assert "nested" not in post(b"[" * BODY_DEPTH + b"]" * BODY_DEPTH).text
    assert "nested" in post(b"[" * (BODY_DEPTH + 1) + b"]" * (BODY_DEPTH + 1)).text
    brackets_in_text = exchanges(1, world.now, user='\\"' + "[" * 100)
    assert api.post(f"{HERE}/messages", json={"messages": brackets_in_text}).status_code == 200
