"""What a chat model is shown, and how it is made to fit."""

import json
from datetime import timedelta
from itertools import count

import pytest

from teddy.contracts.ambient import Source
from teddy.contracts.dreaming import DatedEntry, SentMessage
from teddy.dreaming.model_check import situations
from teddy.dreaming.prompt import compose
from teddy.models import tokens
from teddy.models.budget import Budget, prompt_tokens
from teddy.settings import Settings

INTERVIEW, WEDDING, *_ = situations.load()
OFF = "The wedding is off, so I cancelled the fitting."

# Each with the number of tokens that SmolLM2's tokenizer makes of it.
TEXTS = {
    "english": ("I spent the afternoon on the garden, and then we walked to the river. ", 17),
    "german": ("Übermorgen habe ich ein Vorstellungsgespräch bei der Stadtverwaltung. ", 31),
    "polish": ("Jutro mam rozmowę kwalifikacyjną w szpitalu, przyszłość zależy od tego. ", 44),
    "chinese": ("我明天有一个面试，非常紧张，因为还没有准备好。", 39),
    "emoji": ("🎉👩‍👩‍👧🇩🇪❤️ ", 27),
    "code": ('for (int i=0; i<n; ++i) {\n\tbuf[i] ^= key["k"][i % 16];\n}\n', 37),
    "base64": ("q8ZfT1xLw0Yb7KpR2mVn9sJd4HgE6uCa3oXi5tWyBzN+/Qe", 45),
}


def budget(**settings):
    return Budget.of(Settings(**settings))


def crowded(text, occasions=1, since=1):
    """The largest brief that a run composes, with every text at its longest."""
    ids, filler, now = count(1), (text * 200)[:2_000], WEDDING.now

    def exchanges(many, user=filler):
        return tuple(
            Source(
                id=str(n), completed_at=now - timedelta(hours=99 - n), user=user, assistant=filler
            )
            for n in [next(ids) for _ in range(many)]
        )

    def occasion(n):
        lists = {"sources": exchanges(1), "later": exchanges(8)}
        lists["since"] = exchanges(since, f"{filler[:900]}\n{OFF}\n{filler[:900]}")
        return WEDDING.brief.occasions[0].model_copy(update={"id": f"e{n}", **lists})

    due, new, note = tuple(map(occasion, range(occasions))), exchanges(10), filler[:280]
    sent = SentMessage(text=filler[:600], sent_at=now, sent="today", answered=False)
    parts = {
        "occasions": due,
        "sources": (*(each.sources[0] for each in due), *new),
        "latest": new[-6:],
        "entries": tuple(DatedEntry(id=n, text=note, said_at=now, said="today") for n in range(20)),
        "lore": (note,) * 20,
        "sent": (sent,) * 5,
        "recent_messages": (sent.text,) * 5,
    }
    return WEDDING.brief.model_copy(update=parts)


def test_the_model_is_told_that_the_tomorrow_of_two_days_ago_was_yesterday():
    data = json.loads(compose(INTERVIEW.brief, "", budget()).chat.data)
    assert data["times"] == {"101": "2 days ago, on Monday; 'tomorrow' now means yesterday"}
    (occasion,) = data["occasions"]
    assert (occasion["when"], occasion["state"]) == ("yesterday", "It is over, so ask how it went.")
    assert "tomorrow" not in occasion["text"]


def test_a_day_is_the_owners_day():
    late = INTERVIEW.brief.model_copy(update={"timezone": "Asia/Tokyo"})
    assert json.loads(compose(late, "", budget()).chat.data)["times"]["101"].startswith("yesterday")


def test_all_before_the_brief_is_the_same_for_each_run():
    one, other = (compose(each.brief, "Be brief.", budget()).chat for each in (INTERVIEW, WEDDING))
    assert one.messages[:-1] == other.messages[:-1]


@pytest.mark.parametrize(("text", "real"), TEXTS.values(), ids=TEXTS)
def test_the_estimate_errs_high_but_not_wildly(text, real):
    assert real <= tokens.count(text) <= 2 * real


@pytest.mark.parametrize("text", [text for text, _ in TEXTS.values()], ids=TEXTS)
@pytest.mark.parametrize(("occasions", "since"), [(1, 1), (4, 4)])
def test_the_fullest_brief_fits_and_keeps_what_was_said_since(text, occasions, since):
    brief = crowded(text, occasions, since)
    chat = compose(brief, (text * 200)[:2_000], budget()).chat
    assert chat.reply_tokens >= 1_024
    assert prompt_tokens(chat) + chat.reply_tokens <= 4_096

    data = json.loads(chat.data)
    assert data["occasions"]
    for occasion in data["occasions"]:
        assert [OFF in said["user"] for said in occasion["since"]] == [True] * since
    shown = {source["id"] for source in data["sources"]}
    assert brief.latest[-1].id in shown
    assert not shown & {each.sources[0].id for each in brief.occasions[len(data["occasions"]) :]}


def test_the_least_that_the_settings_allow_is_kept_to():
    least = budget(model_context_tokens=2_048, model_prompt_length=1_000)
    chat = compose(crowded(TEXTS["emoji"][0], 4, 4), "🎉" * 2_000, least).chat
    assert prompt_tokens(chat) + chat.reply_tokens <= 2_048


@pytest.mark.parametrize(
    "raised",
    [
        {"model_context_tokens": 128_000, "model_prompt_length": 200_000},
        {"model_prompt_length": 200_000},
    ],
)
def test_a_raised_setting_shows_the_brief_whole(raised):
    brief = crowded(TEXTS["english"][0])
    assert compose(brief, "", budget(**raised)).brief == brief


def test_the_length_still_limits_the_conversation():
    limits = budget(model_context_tokens=128_000, model_prompt_length=5_000)
    shown = compose(crowded(TEXTS["english"][0]), "", limits).brief
    assert 2_500 < sum(len(each.user + each.assistant) for each in shown.exchanges) <= 5_000


@pytest.mark.parametrize(
    ("settings", "prompt", "reply"),
    [
        ({"model_reply_tokens": 500}, 3_596, 500),
        ({"model_reply_tokens": 16_000}, 3_072, 16_000),
        ({"model_reply_tokens": 6_000, "model_context_tokens": 8_192}, 2_192, 6_000),
        ({"model_context_tokens": 32_000}, 27_904, 4_096),
    ],
)
def test_a_reply_limit_that_the_owner_set_stands(settings, prompt, reply):
    limits = budget(**settings)
    assert (limits.prompt, compose(WEDDING.brief, "", limits).chat.reply_tokens) == (prompt, reply)
