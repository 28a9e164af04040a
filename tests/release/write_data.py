"""Stores a database, its backup, and what Teddy shows of them: `write_data.py tests/release/NAME`.

Run it with a release's root, `shared` and `services` on PYTHONPATH, so that the release's own code
writes all three. The owners are made up.
"""

import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from runpy import run_path

from teddy.contracts.access import TokenRequest
from teddy.contracts.hermes import Feed
from teddy.operations import access, backups, control, feeds
from teddy.queues import Service
from teddy.store import schema
from tests.support import lives
from tests.support.hermes_store import CHAT, HermesStore
from tests.support.stand_ins import Model, Receiver, proposal
from tests.support.world import World

HOME = Path("/tmp/teddy-release/hermes")


def live(world):
    lives.live_fully(world)
    world.configure(
        ambient={"batch_size": 7}, dreaming={"instructions": "Be brief, s'il te plaît."}
    )

    apprise = {"kind": "apprise", "url": "json://127.0.0.1:9/notes"}
    world.configure("bo", timezone="Asia/Tokyo", dreaming={"channel": apprise, "quiet_hours": None})
    world.model.propose = lambda packet: proposal(
        packet, lore=[{"text": "猫を飼っている。", "source_ids": [packet["sources"][0]["id"]]}]
    )
    world.talk(2, "bo", user='猫の名前は "Mochi" です 🐈\nIt\'s a \\ tabby.')
    world.settle()
    del world.model.propose
    control.pause(world.runtime, "bo")

    hermes = {"kind": "hermes", "home": str(HOME), "chats": [CHAT]}
    world.configure("cy", timezone="Europe/Lisbon", dreaming={"channel": hermes, "daily_limit": 1})
    with HermesStore(HOME, world.now) as store:
        feeds.follow(world.runtime, "cy", Feed(home=HOME, chats=[CHAT]))
        store.session().talk("The tap drips.", "The kitchen one.")
        world.sweep(Service.INTAKE)
        world.settle()
    world.configure("untouched")
    world.clock.advance("10m")
    world.sweep()

    lives.hand_off_unsent(world)
    lives.claim_unsettled(world)
    access.create_link(world.runtime)
    wanted = {"bo": ["ingest", "lore"], "cy": ["status", "control"], None: ["metrics", "scene"]}
    return [
        access.create_token(world.runtime, name, TokenRequest(scopes=scopes, label="kept")).token
        for name, scopes in wanted.items()
    ]


stem = Path(sys.argv[1])
shown = run_path(str(Path(__file__).with_name("shown.py")))["shown"]
with tempfile.TemporaryDirectory() as folder, Model() as model, Receiver() as receiver:
    world = World(Path(folder), f"sqlite:///{folder}/teddy.db", model, receiver)
    schema.migrate(world.db)
    tokens = live(world)
    seen = {"at": world.now.isoformat(), "tokens": tokens, "shown": shown(world.runtime, tokens)}
    stem.with_suffix(".json").write_text(json.dumps(seen, indent=1, ensure_ascii=False) + "\n")
    backups.back_up(world.runtime, stem.with_suffix(".jsonl.gz"), replace=True)
    world.db.close()
    with closing(sqlite3.connect(f"{folder}/teddy.db")) as database:
        stem.with_suffix(".sql").write_text("".join(f"{line}\n" for line in database.iterdump()))
