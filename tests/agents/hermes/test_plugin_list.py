import itertools
import re

import pytest
import yaml

from teddy.errors import TeddyError
from teddy.integrations.hermes.plugin_list import enabled, forgotten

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
    "plugins:\n  enabled: [\n    a,\n    b,\n  ]\n",
    "plugins:\n  enabled:\n  - a\n  disabled: []\n",
    "plugins:  # mine\n    # these are on\n    enabled:  # yes\n        # first\n        - a\n",
    "plugins:\n  entries:\n    a:\n      enabled: true\n  enabled:\n    - a\n",
    "plugins:\n  disabled:\n    - a\n",
]
BEFORE = ["", "---\n# Grüße\nname: teddy\nskills:\n  enabled:\n    - teddy\n"]
AFTER = ["", "\n# the end\nlsp:\n  enabled: false\n"]


def settings(text):
    config = yaml.safe_load(text) or {}
    return config | {"plugins": {k: v for k, v in (config.get("plugins") or {}).items() if v}}


@pytest.mark.parametrize("section", SECTIONS)
def test_enabling_and_forgetting_keep_every_comment_and_other_setting(section):
    for mark, before, after, end in itertools.product(
        ["", "\ufeff"], BEFORE, AFTER, ["\n", "\r\n"]
    ):
        text = mark + (before + section + after).replace("\n", end)

        edited = enabled(text)

        assert "teddy" in yaml.safe_load(edited)["plugins"]["enabled"]
        assert enabled(edited) == edited
        for each in (edited, forgotten(edited)):
            assert re.findall("#.*", each) == re.findall("#.*", text)
        assert settings(forgotten(edited)) == settings(text)


def test_an_ordinary_file_changes_in_one_line_and_is_given_back_byte_for_byte():
    text = (
        "# Mine\nmodel:\n  default: 'a/b'  # cheap\n  on: yes\n  at: 12:30\n\n"
        "plugins:\n  enabled:\n    - a\nprompt: |\n  Be kind.\n"
    )
    assert enabled(text) == text.replace("    - a", "    - teddy\n    - a")
    assert forgotten(enabled(text)) == text


@pytest.mark.parametrize(
    "text",
    [
        "a: 1  # no final line end",
        "a: 1\nplugins: null  # later\n",
        "a: 1\nplugins:\n  enabled: ~  # later\n",
        "a: 1\nplugins:\n  disabled:\n  # too chatty\n  - teddy\n  - b\n",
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
    "text",
    [
        "plugins: [a]",
        "plugins: {enabled: a}",
        "plugins:\n  enabled: [\n    a,  # would be lost\n    b,\n  ]\n",
        "mine: &x [a]\nplugins: {enabled: *x}",
    ],
)
def test_what_cannot_be_edited_in_place_is_refused(text):
    with pytest.raises(TeddyError, match=r"config\.yaml"):
        enabled(text)
