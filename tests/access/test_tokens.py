"""Tokens and logins: what is stored of them, and when they end."""

import pytest

from teddy.access.tables import logins, tokens
from teddy.contracts.access import ADMIN
from teddy.errors import Forbidden
from teddy.operations import access, profiles
from tests.support.web import bearer, client, issue

SCENE = "/v1/profiles/default/scene"


def code_of(link):
    return link.url.partition("/login/")[2].partition("?")[0]


def test_a_token_shows_once_works_and_is_revoked(world):
    api, path = client(world), "/v1/profiles/default/tokens"
    made = api.post(path, json={"scopes": ["status", "scene"], "label": "my bot"}).json()
    holder = bearer(made["token"])

    assert api.get(SCENE, headers=holder).status_code == 200
    (listed,) = api.get(path).json()["items"]
    assert listed == {key: made[key] for key in made.keys() - {"token", "embed_url"}}
    assert (listed["label"], listed["scopes"]) == ("my bot", ["scene", "status"])

    assert api.delete(f"{path}/{made['id']}").status_code == 204
    assert api.get(SCENE, headers=holder).status_code == 401
    assert api.delete(f"{path}/{made['id']}").status_code == 404


def test_no_secret_is_stored(world):
    made = issue(world, "scene")
    cookie = access.log_in(world.runtime, made.grant)
    code = code_of(access.create_link(world.runtime))

    stored = str(world.rows(tokens) + world.rows(logins))
    assert made.id in stored
    assert not any(secret in stored for secret in (made.token, cookie, code, "admin-token"))


ENDINGS = {
    "revoked": lambda world, made: access.revoke_token(world.runtime, None, made.id),
    "expired": lambda world, made: world.clock.advance("5m"),
    "profile deleted": lambda world, made: profiles.delete(world.runtime, "default"),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_cookies_and_links_end_with_their_token(world, ending):
    made, teddy = issue(world, "scene", expires_in="5m"), world.runtime
    cookie, link = access.log_in(teddy, made.grant), access.create_link(teddy, made.grant)
    assert access.grant_of_cookie(teddy, cookie) == made.grant

    ENDINGS[ending](world, made)

    assert access.grant_of_token(teddy, made.token) is None
    assert access.grant_of_cookie(teddy, cookie) is None
    assert access.use_link(teddy, code_of(link)) is None


def test_changing_the_admin_token_ends_its_logins(world):
    cookie = access.log_in(world.runtime, ADMIN)
    assert access.grant_of_cookie(world.runtime, cookie) == ADMIN
    world.restart(admin_token="another")
    assert access.grant_of_cookie(world.runtime, cookie) is None


def test_a_link_works_once_and_not_for_long(world):
    first, second = (code_of(access.create_link(world.runtime)) for _ in range(2))

    assert access.grant_of_cookie(world.runtime, first) is None
    assert access.grant_of_token(world.runtime, first) is None
    assert access.use_link(world.runtime, first) == ADMIN
    assert access.use_link(world.runtime, first) is None
    world.clock.advance("15m")
    assert access.use_link(world.runtime, second) is None


def test_expired_logins_are_cleared_out(world):
    cookie = access.log_in(world.runtime, ADMIN)
    world.clock.advance("30d")
    assert access.grant_of_cookie(world.runtime, cookie) is None
    access.log_in(world.runtime, ADMIN)
    assert len(world.rows(logins)) == 1


def test_the_configured_metrics_token_reaches_nothing_else(world):
    world.restart(metrics_token="scraper")
    grant = access.grant_of_token(world.runtime, "scraper")

    assert grant.scopes == {"metrics"}
    assert client(world, "scraper").get(SCENE).status_code == 403
    with pytest.raises(Forbidden):
        access.log_in(world.runtime, grant)


def test_a_token_is_revoked_only_under_its_own_profile(world):
    world.configure("other")
    made = issue(world, "scene")
    assert client(world).delete(f"/v1/profiles/other/tokens/{made.id}").status_code == 404
    assert client(world).delete(f"/v1/tokens/{made.id}").status_code == 204
