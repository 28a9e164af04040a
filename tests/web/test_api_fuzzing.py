"""Schemathesis against the served API.

The world's nudges are never delivered, so no worker ever acts on a generated address or path.
"""

import json
import os
import subprocess

import pytest
from apprise import Apprise

from teddy.contracts.profile import ProfileSettings
from teddy.memory.tables import lore
from teddy.operations import access
from teddy.runs.tables import executions
from tests.support import web
from tests.support.cluster import BIN
from tests.support.lives import claim_unsettled, hand_off_unsent, live_fully

SEED = os.environ.get("PROOF_SEED", "1")
EXAMPLES = os.environ.get("PROOF_EXAMPLES", "10")
ERASING = "delete_profile|forget"


@pytest.mark.slow
def test_no_generated_request_gets_a_server_error(world, tmp_path, monkeypatch):
    live_fully(world)
    hand_off_unsent(world)
    claim_unsettled(world, "default")
    letters = len(world.receiver.requests)
    # Some of Apprise's services open a file that their URL names as soon as they are made.
    monkeypatch.setattr(Apprise, "instantiate", lambda _: None)
    described = description(world)
    (tmp_path / "openapi.json").write_text(json.dumps(described))
    (tmp_path / "schemathesis.toml").write_text(real_values(world))

    with web.served(world) as address:
        # What erases the profile goes last, so that all else meets one with a past.
        reports = [
            fuzz(tmp_path, address, f"--{which}-operation-id-regex={ERASING}")
            for which in ("exclude", "include")
        ]

    operations = sum(map(len, described["paths"].values()))
    assert sum(report["operations"]["tested"] for report in reports) == operations
    assert len(world.receiver.requests) == letters


def description(world):
    """The API describes a profile's changes as any object. Here they get the settings' shape."""
    described = web.client(world).get("/openapi.json").json()
    settings = ProfileSettings.model_json_schema(ref_template="#/components/schemas/{model}")
    described["components"]["schemas"] |= settings.pop("$defs")
    put = described["paths"]["/v1/profiles/{name}"]["put"]
    put["requestBody"]["content"]["application/json"]["schema"] = settings
    return described


def real_values(world):
    """Settings by which most requests name things that exist, and so get past a 404."""
    known = {
        "name": ["default"],
        "run_id": [row.id for row in world.rows(executions)],
        "entry_id": [row.id for row in world.rows(lore)],
        "token_id": [token.id for token in access.list_tokens(world.runtime, "default")],
    }
    return "\n".join(
        f"dictionaries.{key}.values = {json.dumps(values)}\n"
        f'parameters."path.{key}" = {{ dictionary = "{key}", probability = 0.8 }}'
        for key, values in known.items()
    )


def fuzz(folder, address, selection):
    options = {
        "url": address,
        "header": "Authorization: Bearer admin-token",
        "checks": "not_a_server_error",
        "seed": SEED,
        "max-examples": EXAMPLES,
        "max-redirects": 0,
        "request-timeout": 60,
        "generation-database": "none",
        "suppress-health-check": "all",
        "report-json-path": "report.json",
    }
    command = [BIN / "schemathesis", "run", "openapi.json", selection, "--no-shrink"]
    command += [f"--{name}={value}" for name, value in options.items()]
    environment = os.environ | {"no_proxy": "*"}
    done = subprocess.run(command, cwd=folder, env=environment, timeout=3_600)
    assert done.returncode == 0
    return json.loads((folder / "report.json").read_text())
