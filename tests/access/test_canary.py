"""Markers go in wherever something private can, and come out nowhere that an operator looks."""

import base64
import re
import threading
from datetime import UTC, datetime
from itertools import chain

import httpx2
import psycopg
import pytest

from teddy.queues import Service
from tests.support.servers import eventually, free_port
from tests.support.stand_ins import Reply, draft, proposal
from tests.support.world import NO_SLOTS, message

MARK = "canary"
KEY = base64.b64encode(f"{MARK}-signing-key-of-the-hook".encode()).decode()
ADMIN_TOKEN = f"{MARK}-admin-token"
VOICE = f"{MARK} voice"
CHAT = {"session": f"{MARK}-session", "route": f"telegram:{MARK}"}
ERROR_BODY = f'{{"error": {{"message": "{MARK} error body"}}}}'.encode()

OUTCOMES = {
    "well": ("imported", "delivered"),
    "garbled": ("invalid_completed_output", "invalid_model_output"),
    "erring": ("execution_failed", "model_error"),
    "refused": ("imported", "delivery_rejected"),
}

DIGESTS = """
    SELECT packet_digest FROM batches UNION SELECT digest FROM receipts
    UNION SELECT text_digest FROM handoffs UNION SELECT digest FROM tokens
"""
# A database's error quotes the row that it refuses. This one makes a whole task fail.
FAILING_SWEEP = f"""
    CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql
    AS $$ BEGIN RAISE EXCEPTION '{MARK} in a database error'; END $$;
    CREATE TRIGGER refuse BEFORE INSERT ON pulses
    FOR EACH ROW WHEN (NEW.service = 'heartbeat') EXECUTE FUNCTION refuse()
"""


@pytest.fixture
def traffic(redis):
    """Every command that Redis gets, and each message's body decoded."""
    seen = []

    def record(monitor):
        for each in monitor.listen():
            if each["command"] == "ECHO done":
                return
            bodies = re.findall(r'"body": "([\w+/=]+)"', each["command"])
            seen.extend([each["command"], *(base64.b64decode(body).decode() for body in bodies)])

    redis.client.execute_command("ACL", "SETUSER", "teddy", "on", f">{MARK}", "~*", "&*", "+@all")
    with redis.client.monitor() as monitor:
        thread = threading.Thread(target=record, args=[monitor])
        thread.start()
        yield seen
        redis.client.echo("done")
        thread.join()


@pytest.fixture
def flower(cluster):
    cluster.configure(flower_port=(port := free_port()))
    options = {"auth": ("admin", ADMIN_TOKEN), "timeout": 60, "trust_env": False}
    with httpx2.Client(base_url=f"http://127.0.0.1:{port}", **options) as client:
        yield client


def misbehave(model, receiver):
    """Each profile's name, which its conversation ends in, says what happens to it."""

    def answer(data, well):
        name = data["sources"][0]["user"].split()[-1]
        return {"garbled": f"{MARK} and no JSON", "erring": Reply(400, ERROR_BODY)}.get(name, well)

    def propose(packet):
        lore = [{"text": f"{MARK} lore", "source_ids": [packet["sources"][0]["id"]]}]
        return answer(packet, proposal(packet, lore=lore))

    model.propose = propose
    model.dream = lambda brief: answer(brief, draft(brief, message=f"A {MARK} message."))
    receiver.respond = lambda got: Reply(200 if got.json["profile"] == "well" else 400, ERROR_BODY)


def live(cluster, receiver):
    channel = {"kind": "webhook", "url": f"{receiver.url}?{MARK}", "secret": f"whsec_{KEY}"}
    dreaming = {"schedule": NO_SLOTS, "quiet_hours": None, "idle_for": 0, "channel": channel}
    for name in OUTCOMES:
        cluster.put(name, timezone="UTC", dreaming=dreaming | {"instructions": VOICE})
        cluster.talk(1, name, user=f"{MARK} question {name}", assistant=f"{MARK} reply", **CHAT)
        cluster.post("/runs", {"job": "dreaming"}, name)
    eventually(lambda: len(receiver.letters) == 2, what="the letters")
    mirror = message("delivery", receiver.letters[0]["text"], datetime.now(UTC), **CHAT)
    cluster.post("/messages", {"messages": [mirror]}, "well")
    cluster.talk(1, "well", user=f"My dog is called {MARK}.", session=f"{MARK}-aside", route=None)
    eventually(lambda: not cluster.get("/status", "well")["memory"]["unread"], what="the reading")
    assert cluster.post("/recall", {"query": f"{MARK} dog"}, "well")["sources"]
    assert MARK in cluster.post("/context", {"message": f"my dog {MARK}"}, "well")["context"]
    cluster.api.post("/v1/profiles/well/messages", json={"messages": [{"role": MARK}]})

    def ended(name):
        reasons = {item["reason"] for item in cluster.get("/history", name)["items"]}
        return reasons >= set(OUTCOMES[name])

    eventually(lambda: all(map(ended, OUTCOMES)), what="every outcome")


def status_of(cluster):
    paths = ["/v1/status", "/metrics", "/fleet"]
    for name in OUTCOMES:
        here = f"/profiles/{name}"
        paths += [here, *(f"/v1{here}{each}" for each in ("/status", "/history", "/week"))]
        listed = [cluster.get(f"/history?job={job}", name)["items"] for job in ("", "memory")]
        for item in chain(*listed):
            run = f"{here}/runs/{item['run_id']}"
            paths += [run, f"/v1{run}", f"/v1{run}/explanation"]
    return {path: cluster.api.get(path).raise_for_status().text for path in paths}


def pages_of(flower):
    eventually(lambda: flower.get("/api/tasks?state=FAILURE").json(), what="a failed task")
    workers = flower.get("/workers?json=1").json()["data"]
    assert len(workers) == len(Service)
    for worker in workers:
        eventually(lambda name=worker["hostname"]: flower.get(f"/worker/{name}").is_success)
    tasks = {
        (task["name"], task["state"]): id for id, task in flower.get("/api/tasks").json().items()
    }
    paths = ["/", "/tasks", "/broker", "/metrics", "/api/workers", "/api/tasks"]
    paths += [f"/worker/{worker['hostname']}" for worker in workers]
    paths += [f"{page}/{id}" for id in tasks.values() for page in ("/task", "/api/task/info")]
    for path in paths:
        assert flower.get(path, auth=None).status_code == 401, path
    return {f"flower {path}": flower.get(path).raise_for_status().text for path in paths}


def test_nothing_private_reaches_status_logs_metrics_redis_or_flower(
    cluster, flower, traffic, model, receiver, redis, postgresql_url
):
    cluster.configure(
        database_url=postgresql_url.replace("teddy@", f"teddy:{MARK}@"),
        broker_url=redis.url.replace("//", f"//teddy:{MARK}@"),
        admin_token=ADMIN_TOKEN,
        model_api_key=f"{MARK}-api-key",
        log_level="debug",
    )
    cluster.api.headers["Authorization"] = f"Bearer {ADMIN_TOKEN}"
    misbehave(model, receiver)
    cluster.serve("flower", *Service, "web")

    def watched():
        tasks = flower.get("/api/tasks").json().values()
        return len({task["worker"] for task in tasks} - {None}) == len(Service)

    eventually(watched, 180, "Flower to see every worker", httpx2.TransportError)
    live(cluster, receiver)
    token = cluster.post("/tokens", {"scopes": ["scene"]}, "well")["token"]
    cluster.api.get(f"/embed/{token}").raise_for_status()
    with psycopg.connect(postgresql_url, autocommit=True) as database:
        database.execute(FAILING_SWEEP)
        digests = [digest for (digest,) in database.execute(DIGESTS)]

    seen = status_of(cluster) | pages_of(flower)
    seen["teddy status"] = cluster.teddy("status", "--profile", "refused").stdout
    settings = cluster.api.get("/v1/profiles/well").raise_for_status().text
    seen["settings, but for the owner's own instructions"] = settings.replace(VOICE, "")
    seen |= {"logs": cluster.logs, "redis": "\n".join(traffic)}

    run_id = next(each["run_id"] for each in receiver.letters if each["profile"] == "well")
    assert all(run_id in seen[place] for place in ("logs", "redis", "flower /api/tasks"))
    assert "broker_url" in seen["flower /api/workers"]
    assert MARK in cluster.get("/lore", "well")["items"][0]["text"]
    assert len(digests) > 10
    private = (MARK, KEY, token, *digests)
    assert [(place, each) for place in seen for each in private if each in seen[place]] == []
    assert flower.post("/api/task/send-task/teddy.status.sweep").status_code == 403
