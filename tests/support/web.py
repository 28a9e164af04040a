"""The web application on a world's store and clock, without a server."""

from fastapi.testclient import TestClient

from teddy.contracts.access import TokenRequest
from teddy.operations import access
from teddy_web.app import create_app


def client(world, token="admin-token", **options):
    headers = bearer(token) if token else {}
    return TestClient(create_app(world.runtime), headers=headers, **options)


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def issue(world, *scopes, profile="default", **fields):
    return access.create_token(world.runtime, profile, TokenRequest(scopes=scopes, **fields))
