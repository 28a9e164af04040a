"""The endpoint reader on a real server, if `TEDDY_TEST_MODEL_URL` names one."""

import os

import pytest

from teddy.memory.tables import lore

if URL := os.environ.get("TEDDY_TEST_MODEL_URL"):

    @pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
    def test_a_real_server_keeps_the_contract(world):
        named = {
            name: os.environ.get(f"TEDDY_TEST_{name.upper()}")
            for name in ("model", "model_api_key")
        }
        world.restart(model_url=URL, memory_reader="endpoint", ambient_proposer="embedded")
        world.restart(**{name: value for name, value in named.items() if value})
        for said in (
            ["I live in Ghent with my two cats. Any ideas for a quick dinner?", "Sort 4, 1 and 3."],
            ["We moved to Utrecht last week! Where do I register?", "My piano exam is on Friday."],
        ):
            for each in said:
                world.talk(user=each, assistant="Here you are.")
            world.settle()
            world.clock.advance("20d")
        print(*((row.text, row.state, row.on) for row in world.rows(lore)), sep="\n")
        assert [item.reason for item in world.items("memory")] == ["sources_read"] * 2
