"""`teddy model check`, against a scripted model."""

import json
import os

import pytest
from typer.testing import CliRunner

from teddy.dreaming.model_check import situations
from teddy.errors import TeddyError
from teddy_cli.main import app
from tests.support.stand_ins import Reply, draft, silence

EXPECTED = {each.brief.sources[0].user: each.expected for each in situations.load()}


@pytest.fixture(autouse=True)
def home(tmp_path, model, monkeypatch):
    for name in [name for name in os.environ if name.startswith("TEDDY_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TEDDY_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TEDDY_MODEL_URL", model.url)
    return tmp_path / "home"


def check(*flags):
    return CliRunner().invoke(app, ["model", "check", *flags], catch_exceptions=False)


def wisely(brief):
    return draft(brief) if EXPECTED[brief["sources"][0]["user"]] == "send" else silence(brief)


def test_a_model_that_decides_well_is_fit_and_no_home_is_opened(model, home):
    def with_usage(brief):
        choice = {"message": {"content": json.dumps(wisely(brief))}}
        usage = {"prompt_tokens": 900, "completion_tokens": 70}
        return Reply(body=json.dumps({"choices": [choice], "usage": usage}).encode())

    model.dream = with_usage
    result = check()
    shown = " ".join(result.output.split())
    assert "ok a wedding was called off silent silent 900 + 70" in shown
    assert "“Did the radio come back to life?" in shown
    assert "12 of 12 right, 0 unwelcome messages, 0 refused drafts. Fit:" in shown
    assert result.exit_code == 0
    assert list(EXPECTED.values()).count("silent") == 6
    assert not home.exists()


@pytest.mark.parametrize(
    ("dream", "totals"),
    [
        (draft, ("unfit", 6, 6, 0)),
        (silence, ("unreliable", 6, 0, 0)),
        (lambda brief: draft(brief, message="<b>Hello</b>"), ("unreliable", 0, 0, 12)),
        (lambda brief: wisely(brief) | {"quiet_until": "3 months"}, ("unreliable", 3, 0, 0)),
    ],
)
def test_a_model_that_decides_badly_is_not_fit(model, dream, totals):
    model.dream = dream
    result = check("--json")
    report = json.loads(result.output)
    assert tuple(report[key] for key in ("verdict", "right", "unwelcome", "refused")) == totals
    assert (len(report["trials"]), result.exit_code) == (12, 1)


def test_a_refusal_and_a_failed_call_are_explained_and_the_check_goes_on(model):
    answers = iter([lambda brief: draft(brief, message="Hello [Name]!"), lambda _: Reply(400)])
    model.dream = lambda brief: next(answers, wisely)(brief)
    shown = check().output
    assert "The message held a placeholder" in shown
    assert "The model's server refused the request." in shown
    assert "10 of 12 right" in shown


def test_a_model_that_is_down_or_not_set_gets_a_clear_word(model, monkeypatch):
    model.stop()
    with pytest.raises(TeddyError, match="Check that the server runs"):
        check()
    monkeypatch.delenv("TEDDY_MODEL_URL")
    with pytest.raises(TeddyError, match="no chat model is set"):
        check()
