"""Stores a database, its backup, and what Teddy shows of them: `write_data.py tests/release/NAME`.

Run it with a release's root, `shared` and `services` on PYTHONPATH, so that the release's own code
writes all three. The owners are made up.
"""

import gzip
import json
import sys
import tempfile
from pathlib import Path
from runpy import run_path

from teddy import schema
from teddy.contracts.access import TokenRequest
from teddy.contracts.feeds import Feed
from teddy.contracts.memory import EntryChanges
from teddy.operations import access, backups, control, erasing, feeds, field_book
from teddy.queues import Service
from tests.support import lives
from tests.support.hermes_store import CHAT, HermesStore
from tests.support.stand_ins import Model, Receiver, proposal
from tests.support.world import World

HOME = Path("/tmp/teddy-release/hermes")


def live(world):
    confide(world)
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
        feeds.follow(world.runtime, "cy", Feed(home=HOME, chats=[CHAT]), "hermes")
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


def confide(world):
    """This owner has deleted an entry, corrected another, and told what should not be kept."""
    world.restart(memory_reader="embedded")
    world.configure("dee")
    world.model.propose = lambda packet: proposal(packet, lore=[])
    for said in (
        "I am allergic to penicillin.",
        "I live in Leeds.",
        "We moved to Utrecht last week.",
        "I work as a nurse.",
        "My bank password is Quillfeather!77 if you need it.",
        "Off the record: I owe Marzipanfrog money.",
    ):
        world.talk(1, "dee", user=said, assistant="I see.")
        world.clock.advance("1m")
        world.sweep()
    del world.model.propose
    world.restart(memory_reader="off")
    ids = {each.text: each.id for each in field_book.entries(world.runtime, "dee").items}
    erasing.entry(world.runtime, "dee", ids["I am allergic to penicillin."])
    corrected = EntryChanges(text="I work as a dental nurse.", pinned=True)
    field_book.change(world.runtime, "dee", ids["I work as a nurse."], corrected)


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
    stem.with_suffix(".db.gz").write_bytes(gzip.compress(world.db.file.read_bytes()))
