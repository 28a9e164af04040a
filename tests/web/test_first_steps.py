"""From an empty profile to a first message, and the settings, in a real Chromium."""

import io
import json
import tempfile
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from teddy.operations import profiles
from tests.support.browser import aside
from tests.support.servers import eventually
from tests.support.world import exchanges

pytestmark = pytest.mark.slow

HOSTILE_NAME = "<img src=x onerror=alert(1)> `teddy resume`.zip"


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


def upload(owner, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    owner.page.get_by_label("An export of").set_input_files(file)
    owner.control("Upload").press("Enter")


def export_of(world, *said):
    messages = [
        each for user in said for each in exchanges(1, world.now, user=user, assistant="Ok.")
    ]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("messages.jsonl", "\n".join(map(json.dumps, messages)))
        archive.writestr("photo.png", bytes(5 * 2**20))  # Past the limit of any other request.
    return packed.getvalue()


def unnamed_files():
    links = (each.readlink() for each in Path("/proc/self/fd").iterdir() if each.is_symlink())
    return {each for each in links if each.name.endswith("(deleted)")}


def test_a_new_owner_is_led_from_an_export_to_a_first_message(
    world, visit, receiver, tmp_path, monkeypatch
):
    monkeypatch.setattr(tempfile, "tempdir", str(spool := tmp_path / "spool"))
    spool.mkdir()
    world.restart(memory_reader="embedded", model_url=None, ambient_proposer="embedded")
    owner = visit("/", timezone_id="America/Los_Angeles")
    owner.sees("Your browser says that you are in America/Los_Angeles.")
    owner.go("Use this time zone")
    owner.sees("Done", owner.part("zone"))

    said = ("I live in Bristol.", "My driving test is in 9 days.")
    with owner.page.expect_response("**/upload"):
        upload(owner, HOSTILE_NAME, export_of(world, *said))
    expect(owner.page.get_by_label("Uploaded")).to_be_hidden()
    owner.go("Agenda")
    eventually(lambda: profiles.has_conversations(world.runtime, "default"))
    owner.page.goto("/profiles/default/start")
    owner.sees(f"{HOSTILE_NAME} brought 2 new exchanges.")
    owner.sees("Teddy has 2 more exchanges to read.")
    aside(world.sweep)
    owner.sees("It has learned 2 things about you")
    owner.sees("I live in Bristol.")
    assert not [*spool.iterdir(), *(each for each in unnamed_files() if each.parent == spool)]

    owner.unfold("Or connect an agent, so that Teddy follows each new conversation")
    owner.sees("teddy connect openclaw --profile default")

    owner.go("Use this writer")
    owner.go("Rehearse")
    owner.sees("Teddy would write")
    owner.sees("your driving test", owner.part("rehearsal"))
    assert not receiver.letters

    owner.unfold("Your own bot, at an address")
    owner.fill("Webhook address", receiver.channel["url"])
    owner.fill("Signing secret", receiver.channel["secret"])
    owner.page.get_by_label("A message has arrived when").select_option("ack")
    owner.go("Use this channel")
    owner.sees("Messages go through webhook, to 127.0.0.1.")
    assert receiver.channel["secret"] not in owner.page.content()
    owner.go("Send a test message")
    aside(world.settle)
    owner.sees("The channel accepted the message.")
    assert len(receiver.letters) == 1


def test_a_wrong_or_oversized_file_gets_its_reason_beside_the_field(world, visit):
    world.restart(upload_limit_mb=1)
    owner = visit("/profiles/default/start")
    upload(owner, "big.zip", bytes(2**20 + 1))
    owner.sees("The file is over the limit of 1 MB", owner.part("upload"))
    expect(owner.page.get_by_label("An export of")).to_be_focused()

    upload(owner, "chats.pdf", b"%PDF-1.7")
    owner.sees("It seems to be a PDF", owner.part("upload"))
    assert not profiles.has_conversations(world.runtime, "default")


def test_a_wrong_setting_is_named_beside_its_field_and_all_that_was_typed_stays(world, visit):
    owner = visit("/profiles/default/settings")
    timing = owner.part("timing")
    owner.sees("Default: 09:00, 14:00, 19:00.", timing)
    owner.fill("Times of day", "8:30, 18:30")
    owner.fill("Time between messages", "a while")
    owner.go("Save", timing)

    wrong = owner.page.get_by_label("Time between messages")
    expect(wrong).to_have_value("a while")
    expect(wrong).to_be_focused()
    owner.sees("Expected seconds, or a number with a unit", timing.locator(".field", has=wrong))
    expect(owner.page.get_by_label("Times of day")).to_have_value("8:30, 18:30")

    wrong.fill("90 minutes")
    owner.go("Save", timing)
    owner.sees("Saved.")
    expect(wrong).to_have_value("90m")
    saved = profiles.show(world.runtime, "default").dreaming
    assert (saved["schedule"], saved["cooldown"]) == ("30 8,18 * * *", 5_400)


def test_the_admin_creates_finds_and_deletes_a_profile(world, visit):
    for name in ("Zelda", "anna"):
        world.configure(name)
    admin = visit("/fleet")
    admin.fill("New profile", "tina weber")
    admin.go("Create")
    admin.sees("A profile's name is up to 64 letters")
    admin.fill("New profile", "anna")
    admin.go("Create")
    admin.sees("That name is taken")
    admin.fill("New profile", "tina.weber")
    admin.go("Create")
    admin.sees("First steps")

    admin.go("Fleet")
    admin.sees("Profiles 4 in all")
    admin.sees("anna\ndefault\ntina.weber\nZelda")
    admin.fill("Part of a profile's name", "Tina")
    admin.go("Find")
    admin.go("Settings")
    admin.unfold("Delete the profile")
    admin.fill("Type tina.weber to confirm", "tina.weber", admin.page.locator("details[open]"))
    admin.go("Delete tina.weber for good")
    admin.sees("The profile is deleted.")
    admin.sees("Profiles 3 in all")
