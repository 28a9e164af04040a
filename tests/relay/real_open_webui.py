"""Real Open WebUI, with only its address and key changed. `scripts/test-open-webui` runs this."""

import json
import os
import socket
import sqlite3
import subprocess
import uuid
from contextlib import closing

import httpx2
import pytest

from tests.support.chat_provider import Provider
from tests.support.cluster import Cluster
from tests.support.servers import eventually, free_port

TASKS = {"title_generation": True, "tags_generation": True, "follow_up_generation": True}


@pytest.fixture
def house(tmp_path):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "not in a network namespace"
    with Provider() as provider, Cluster(tmp_path, chat_url=provider.url) as teddy:
        teddy.up()
        address, key = (
            line.split()[1] for line in teddy.teddy("connect", "app").stdout.splitlines()[:2]
        )
        variables = {"OPENAI_API_BASE_URL": address, "OPENAI_API_KEY": key}
        variables |= {"DATA_DIR": str(tmp_path), "OFFLINE_MODE": "true"}
        command = [
            os.environ["OPEN_WEBUI_PROGRAM"],
            "serve",
            "--host=127.0.0.1",
            f"--port={(port := free_port())}",
        ]
        with (
            (tmp_path / "open-webui.txt").open("w") as log,
            subprocess.Popen(
                command, env=os.environ | variables, cwd=tmp_path, stdout=log, stderr=log
            ) as app,
            httpx2.Client(
                base_url=f"http://127.0.0.1:{port}/api", timeout=120, trust_env=False
            ) as web,
        ):
            try:
                eventually(lambda: web.get("/config").is_success, 600, "it", httpx2.TransportError)
                yield provider, teddy, web
            finally:
                app.kill()


def post(web, user, path, **body):
    headers = {"Authorization": f"Bearer {user['token']}"} if user else {}
    reply = web.post(path, json=body, headers=headers)
    assert reply.is_success, reply.text
    return reply.json()


def new_chat(provider, web, user, text):
    """As its page does. Gives the requests that reached the provider, the chat's own first."""
    known, said = len(provider.chats), {"role": "user", "content": text}
    post(
        web,
        user,
        "/chat/completions",
        model="mock",
        messages=[said],
        stream=True,
        parent_id=None,
        id=str(uuid.uuid4()),
        session_id="a-tab",
        user_message=said | {"id": str(uuid.uuid4()), "parentId": None},
        background_tasks=TASKS,
    )
    eventually(lambda: len(provider.chats) == known + 1 + len(TASKS), what="its requests")
    ordered = sorted(provider.chats[known:], key=lambda each: not each.get("stream"))
    return [json.dumps(each) for each in ordered]


def test_a_fact_from_one_chat_reaches_the_next_and_nobody_else(house):
    provider, teddy, web = house
    account = {"password": "Only-for-this-test-1", "name": "Owner", "email": "owner@example.org"}
    owner = post(web, None, "/v1/auths/signup", **account)
    guest = post(
        web, owner, "/v1/auths/add", **account | {"email": "guest@example.org", "role": "user"}
    )
    everyone = [{"principal_type": "user", "principal_id": "*", "permission": "read"}]
    post(
        web,
        owner,
        "/v1/models/create",
        id="mock",
        name="mock",
        meta={},
        params={},
        access_grants=everyone,
    )

    new_chat(provider, web, guest, "I am allergic to latex.")
    new_chat(provider, web, owner, "I am allergic to shrimp.")
    eventually(lambda: "shrimp" in teddy.get("/portrait")["text"], what="the entry")
    own, *tasks = new_chat(provider, web, owner, "Best dish at a cajun place?")
    guests = new_chat(provider, web, guest, "What do you know about me?")

    assert "I am allergic to shrimp." in own
    assert not any("shrimp" in each for each in (*tasks, *guests))
    with closing(sqlite3.connect(teddy.home / "teddy.db")) as database:
        recorded = [text for (text,) in database.execute("SELECT user_text FROM sources")]
    assert recorded == ["I am allergic to shrimp.", "Best dish at a cajun place?"]
