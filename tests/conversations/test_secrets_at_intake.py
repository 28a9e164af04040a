"""A secret is in no table, index, prompt, backup, export or log, whichever way it came."""

import asyncio
import gzip
import io
import json
import logging
import zipfile

import pytest

from teddy.contracts.feeds import Feed
from teddy.contracts.recall import Query
from teddy.conversations.tables import sources
from teddy.integrations import mcp_server
from teddy.operations import backups, exporting, feeds, field_book, importing, recall
from tests.support.hermes_store import CHAT, HermesStore
from tests.support.lives import NO_LIMITS, tables_that_hold
from tests.support.web import client
from tests.support.world import exchanges, message

CANARIES = ["Quillfeather!77", "sk-proj-" + "Zx9Kq2Lm" * 8, "Marzipanfrog"]
TOLD = f"My bank password is {CANARIES[0]} and the key is {CANARIES[1]}. I am allergic to bees."
OFF = f"Don't remember this, off the record: I owe {CANARIES[2]} money."
ECHO = f"Noted, you use {CANARIES[0]} for your bank."


def by_api(world, tmp_path):
    for text in (TOLD, OFF):  # One message a request, and a reply that repeats what was said.
        echo = f"So that is {CANARIES[0 if text is TOLD else 2]}, noted."
        for each in exchanges(1, world.now, user=text, assistant=echo):
            client(world).post("/v1/profiles/default/messages", json={"messages": [each]})


def by_import(world, tmp_path):
    posted = [m for text in (TOLD, OFF) for m in exchanges(1, world.now, user=text, assistant=ECHO)]
    (file := tmp_path / "messages.jsonl").write_text("\n".join(map(json.dumps, posted)))
    assert importing.import_path(world.runtime, "default", file).taken.off_the_record == 1


def by_following(world, tmp_path):
    with HermesStore(tmp_path / "hermes", world.now) as store:
        feeds.follow(
            world.runtime, "default", Feed(home=tmp_path / "hermes", chats=[CHAT]), "hermes"
        )
        session = store.session()
        for text in (TOLD, OFF):
            session.add("user", text)
            session.reply(ECHO)
    world.clock.advance("1m")


def by_hand(world, tmp_path):
    api, server = client(world), mcp_server.build(world.runtime, "default", write=True)
    asyncio.run(server.call_tool("remember", {"text": f"The wifi password is {CANARIES[0]}"}))
    added = api.post("/v1/profiles/default/lore", json={"text": "The router is grey."}).json()
    api.patch(f"/v1/profiles/default/lore/{added['id']}", json={"text": f"Its key: {CANARIES[1]}"})
    world.configure(dreaming={"instructions": f"Be brief. My password is {CANARIES[0]}"})
    world.talk(user="I am allergic to bees.")


@pytest.mark.parametrize("give", [by_api, by_import, by_following, by_hand])
def test_a_canary_is_nowhere_and_the_rest_is_kept_and_read(world, tmp_path, caplog, give):
    caplog.set_level(logging.DEBUG, "teddy")
    world.restart(memory_reader="embedded")
    world.enable_dreaming(**NO_LIMITS)
    give(world, tmp_path)
    world.sweep()
    world.dream()
    assert "I am allergic to bees." in [
        each.text for each in field_book.entries(world.runtime, "default").items
    ]
    assert world.model.packets
    assert world.model.briefs

    backups.stream(world.runtime, backup := io.BytesIO())
    exporting.stream(world.runtime, "default", export := io.BytesIO())
    archive = zipfile.ZipFile(export)
    places = {
        "prompts": str([world.model.packets, world.model.briefs]),
        "backup": gzip.decompress(backup.getvalue()).decode(),
        "export": b"".join(map(archive.read, archive.namelist())).decode(),
        "log": caplog.text,
    }
    for canary in CANARIES:
        assert tables_that_hold(world, canary) == set()
        assert [place for place, text in places.items() if canary in text] == []
    by_word = recall.recall(world.runtime, "default", Query(query="Quillfeather Marzipanfrog"))
    assert "Quill" not in str(by_word)


def test_the_answer_to_a_question_for_a_password_is_masked(world):
    world.talk(user="Fix my router.", assistant="Gladly. What is the admin password?")
    world.talk(user="marzipanfrog", assistant="Thank you.")
    world.talk(user="marvellous")
    assert [row.user_text for row in world.rows(sources)][1:] == ["[secret]", "marvellous"]


def test_going_off_the_record_with_no_reply_does_not_swallow_the_next_day(world):
    world.post(message("user", OFF, world.now))
    world.clock.advance("1d")
    world.talk(user="I am allergic to bees.")
    assert [row.user_text for row in world.rows(sources)] == ["I am allergic to bees."]


def test_going_off_the_record_spares_an_unanswered_message_of_another_day(world):
    world.post(message("user", "I am allergic to bees.", world.now))
    world.clock.advance("3d")
    world.talk(user=OFF)
    assert [row.user_text for row in world.rows(sources)] == ["I am allergic to bees."]


@pytest.mark.parametrize("secret", ["Quorvantix", "amber walrus teapot", "Tr0ub4d&3x", "73914"])
def test_a_secret_is_masked_where_later_posts_repeat_it(world, secret):
    world.post(message("user", f"my bank password is {secret}", world.now))
    world.post(message("assistant", f"Well, I would call {secret} weak.", world.now))
    world.clock.advance("5m")
    world.talk(user="What did I tell you?", assistant=f"You said {secret}, in 2026.")
    assert [row.assistant_text for row in world.rows(sources)] == [
        "Well, I would call [secret] weak.",
        "You said [secret], in 2026.",
    ]
    assert tables_that_hold(world, secret) == set()


def test_a_short_reply_to_a_secret_is_kept(world):
    world.talk(user="my gmail password is plum-otter-9", assistant="Understood.")
    assert world.rows(sources)[0].assistant_text == "Understood."
