import itertools

import pytest
import yaml

from teddy.agents.hermes.plugin_list import enabled, forgotten
from teddy.errors import TeddyError

SECTIONS = [
    "",
    "# plugins:\n#   enabled: [teddy]\n",
    "plugins:\n",
    "plugins: {}\n",
    "plugins: {enabled: [a]}  # mine\n",
    "plugins: {disabled: [a]}\n",
    "plugins:\n  enabled: []\n",
    "plugins:\n  enabled:\n",
    "plugins:\n  enabled: [a, 'teddy-bear']  # mine\n",
    "plugins:\n  enabled: [\n    a,  # first\n    b,\n  ]\n",
    "plugins:\n  enabled:\n  - a\n  disabled: []\n",
    "plugins:  # mine\n    # these are on\n    enabled:  # yes\n        # first\n        - a\n",
    "plugins:\n  entries:\n    a:\n      enabled: true\n  enabled:\n    - a\n",
    "plugins:\n  disabled:\n    - a\n",
]
BEFORE = ["", "---\n# Grüße\nname: teddy\nskills:\n  enabled:\n    - teddy\n"]
AFTER = ["", "\n# the end\nlsp:\n  enabled: false\n"]


@pytest.mark.parametrize("section", SECTIONS)
def test_enabling_only_adds_and_forgetting_gives_back_every_byte(section):
    for mark, before, after, end in itertools.product(
        ["", "\ufeff"], BEFORE, AFTER, ["\n", "\r\n"]
    ):
        text = mark + (before + section + after).replace("\n", end)

        edited = enabled(text)

        assert "teddy" in yaml.safe_load(edited)["plugins"]["enabled"]
        characters = iter(edited)
        assert all(character in characters for character in text)
        assert enabled(edited) == edited
        assert forgotten(edited) == text


@pytest.mark.parametrize(
    "text",
    [
        "a: 1  # no final line end",
        "a: 1\nplugins: null  # later\n",
        "a: 1\nplugins:\n  enabled: ~  # later\n",
        "a: 1\nplugins:\n  disabled:\n  - teddy  # too chatty\n",
        "a: 1\nplugins:\n  enabled: [b]  # mine\n  disabled: [c, 'teddy']\n",
    ],
)
def test_other_settings_and_comments_stay(text):
    edited = enabled(text)

    config = yaml.safe_load(edited)
    assert (config["a"], config["plugins"]["enabled"][0]) == (1, "teddy")
    assert "teddy" not in (config["plugins"].get("disabled") or [])
    assert text.partition("#")[2].partition("\n")[0] in forgotten(edited)


def test_it_is_forgotten_after_hermes_has_rewritten_the_file():
    rewritten = yaml.safe_dump(yaml.safe_load(enabled("plugins: {enabled: [a]}")))

    assert forgotten(rewritten) == "plugins:\n  enabled:\n  - a\n"


@pytest.mark.parametrize(
    "text", ["plugins: [a]", "plugins: {enabled: a}", "mine: &x [a]\nplugins: {enabled: *x}"]
)
def test_what_cannot_be_edited_in_place_is_refused(text):
    with pytest.raises(TeddyError, match=r"config\.yaml"):
        enabled(text)
