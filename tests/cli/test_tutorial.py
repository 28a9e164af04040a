"""The tutorial's commands, as they stand in it."""

import json
import re
import shlex
from pathlib import Path

from tests.support.exports import chatgpt_conversation, chatgpt_message, write_zip

TUTORIAL = (Path(__file__).parents[2] / "docs/owner/start.md").read_text()


def test_the_tutorial_leads_from_an_export_to_a_rehearsed_message(embedded, tmp_path):
    said = [("user", "I live in Bremen. Where can I swim?"), ("assistant", "Try the Stadionbad.")]
    conversation = chatgpt_conversation(*(chatgpt_message(*each) for each in said))
    write_zip(tmp_path / "export.zip", {"conversations.json": json.dumps([conversation])})
    embedded.up()

    lines = "".join(re.findall(r"```sh\n(.*?)```", TUTORIAL, re.DOTALL)).splitlines()
    printed = {
        words[1]: embedded.teddy(*words[1:], cwd=tmp_path).stdout
        for words in map(shlex.split, lines)
    }

    assert all("I live in Bremen." in printed[command] for command in ("import", "lore", "recall"))
    assert "driving test" in printed["agenda"]
    assert "your driving test" in printed["rehearse"]
