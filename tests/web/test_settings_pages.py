"""The forms of a profile's settings, and uploads, without a browser."""

import pytest
from pydantic import BaseModel

from teddy.contracts.profile import ProfileSettings
from teddy.conversations.tables import sources
from teddy.operations import access, profiles
from teddy.profiles.tables import profiles as profile_rows
from teddy_web.dashboard.fields import CHANNEL, FIELDS, FORMS
from tests.support.web import browser, issue, words

HERE = "/profiles/default"


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


def keys(model, within=""):
    for name, field in model.model_fields.items():
        if isinstance(field.default, BaseModel):
            yield from keys(type(field.default), f"{name}.")
        else:
            yield within + name


def save(web, key, typed):
    form = next(id for id, each in FORMS.items() if FIELDS[key] in each.fields)
    untouched = {each.key: each.default for each in FORMS[form].fields}
    return web.post(f"{HERE}/settings", data={"form": form, **untouched, key: typed})


def test_every_setting_has_a_field():
    assert {*FIELDS, CHANNEL} == set(keys(ProfileSettings))


@pytest.mark.parametrize(
    ("key", "typed"),
    [
        ("memory.keep_conversations", "90"),
        ("memory.keep_conversations", "6m"),
        ("dreaming.cooldown", "4"),
    ],
)
def test_a_length_that_could_mean_two_things_is_asked_about(world, key, typed):
    assert "unit" in words(save(browser(world), key, typed))
    assert [row.settings for row in world.rows(profile_rows)] == ["{}"]


def test_a_term_that_would_erase_says_how_much_and_asks_first(world):
    world.talk(2)
    world.clock.advance("200d")
    world.talk()
    web, typed = browser(world), {"form": "memory", "memory.keep_conversations": "6 months"}
    for agreed in ({}, {"erase": "1 year"}):
        shown = words(web.post(f"{HERE}/settings", data=typed | agreed))
        assert "for 6 months erases 2 of the 3 stored exchanges" in shown
        assert "Erase them and save" in shown
    world.sweep()
    assert len(world.rows(sources)) == 3
    assert web.post(f"{HERE}/settings", data=typed | {"erase": "6 months"}).status_code == 303
    world.sweep()
    assert len(world.rows(sources)) == 1


def test_saving_a_form_as_it_is_sets_nothing(world):
    web = browser(world)
    for field in FIELDS.values():
        assert save(web, field.key, field.default).status_code == 303
    assert [row.settings for row in world.rows(profile_rows)] == ["{}"]


@pytest.mark.parametrize(
    ("key", "typed", "stored"),
    [
        ("dreaming.quiet_hours", "", None),
        ("dreaming.quiet_hours", " 23:00 - 7:00 ", "23:00-07:00"),
        ("dreaming.schedule", "0 9 * * 1-5", "0 9 * * 1-5"),
        ("dreaming.daily_limit", "", 2),
        ("dreaming.rehearse", "on", True),
        ("dreaming.instructions", "Be brief.\r\nBe kind.", "Be brief.\nBe kind."),
        ("memory.keep_conversations", "Forever", "forever"),
        ("ambient.batch_size", "7", 7),
    ],
)
def test_a_setting_is_taken_as_people_type_it(world, key, typed, stored):
    assert save(browser(world), key, typed).status_code == 303
    section, name = key.split(".")
    assert getattr(profiles.show(world.runtime, "default"), section)[name] == stored


@pytest.mark.parametrize(
    ("key", "typed", "cause"),
    [
        ("timezone", "Mars/Olympus", "Teddy does not know that zone"),
        ("dreaming.schedule", "9:00, 14:30", "Expected times with the same minutes"),
        ("dreaming.daily_limit", "two", "Expected a whole number"),
        (
            "memory.keep_conversations",
            "always",
            "Give a number and a unit, such as 90 days or 6 months, or forever",
        ),
    ],
)
def test_a_wrong_setting_is_refused_at_its_field(world, key, typed, cause):
    reply = save(browser(world), key, typed)
    assert reply.status_code == 422
    assert f'id="why-{key}" role="alert">{cause}' in reply.text
    assert f'value="{typed}"' in reply.text


def test_a_channels_secret_is_kept_and_never_shown(world):
    world.enable_dreaming()
    web, typed = browser(world), {"form": "channel", "kind": "webhook"}
    refused = web.post(f"{HERE}/settings", data=typed | {f"{CHANNEL}.url": "nowhere"})
    assert 'id="why-webhook-url"' in refused.text

    web.post(f"{HERE}/settings", data=typed | {f"{CHANNEL}.confirm": "ack"})
    assert profiles.show(world.runtime, "default").dreaming["channel"]["confirm"] == "ack"
    for shown in (refused, web.get(f"{HERE}/settings"), web.get(f"{HERE}/start")):
        assert world.receiver.channel["secret"] not in shown.text
        assert world.receiver.channel["url"] not in shown.text


def test_a_form_gives_a_token_no_power_that_the_api_denies_it(world):
    web = browser(world, issue(world, "control", "status").token)
    for path, typed in [
        (f"{HERE}/settings", {"form": "channel", "kind": "poll"}),
        (f"{HERE}/start", {"form": "channel", "kind": "none"}),
        (f"{HERE}/start", {"form": "rehearsal"}),
        (f"{HERE}/upload", {}),
        (f"{HERE}/delete", {"name": "default"}),
        ("/profiles/other/settings", {"form": "zone"}),
        ("/fleet", {"name": "new"}),
        ("/tokens", {"scopes": "recall"}),
    ]:
        assert web.post(path, data=typed).status_code == 403, path
    onlooker = browser(world, issue(world, "status", "lore", "ingest").token)
    assert onlooker.get(f"{HERE}/settings").status_code == 403


def test_forgetting_asks_for_the_profiles_name(world):
    world.talk()
    web = browser(world)
    assert "Type default to go on." in words(web.post(f"{HERE}/forget", data={"name": "yes"}))
    assert world.rows(sources)
    assert web.post(f"{HERE}/forget", data={"name": "default"}).status_code == 303
    assert not world.rows(sources)


def test_an_oversized_upload_is_refused_beside_its_field_without_a_script(world):
    world.restart(upload_limit_mb=1)
    reply = browser(world).post(f"{HERE}/upload", files={"file": ("big.zip", bytes(2**20 + 1))})
    assert 'id="why-file" role="alert">The file is over the limit of 1 MB' in reply.text


def test_a_token_form_that_is_sent_twice_makes_one_token(world):
    web, typed = browser(world), {"form_id": "one", "scopes": "status"}
    first, second = (web.post(f"{HERE}/tokens", data=typed) for _ in range(2))
    (token,) = access.list_tokens(world.runtime, "default")
    assert "teddy_" in first.text
    assert first.text.partition("teddy_")[2][:43] == second.text.partition("teddy_")[2][:43]
    assert {web.post(f"/tokens/{token.id}/revoke").status_code for _ in range(2)} == {303}


def test_a_page_that_was_left_open_saves_only_what_was_changed_in_it(world):
    shown = {each.key: each.default for each in FORMS["timing"].fields}
    as_sent = shown | {f"was:{key}": value for key, value in shown.items()}
    world.configure(dreaming={"daily_limit": 5})
    browser(world).post(
        f"{HERE}/settings", data=as_sent | {"form": "timing", "dreaming.cooldown": "9h"}
    )
    saved = profiles.show(world.runtime, "default").model_dump()
    assert FIELDS["dreaming.daily_limit"].shown(saved) == "5"
    assert FIELDS["dreaming.cooldown"].shown(saved) == "9h"


def test_a_city_is_enough_for_a_zone(world):
    assert "Teddy does not know that zone" in words(save(browser(world), "timezone", "Narnia"))
    save(browser(world), "timezone", "new york")
    assert profiles.zone(world.runtime, "default").key == "America/New_York"


def test_times_may_be_typed_with_am_and_pm(world):
    typed = {"dreaming.schedule": "9am and 6 PM", "dreaming.quiet_hours": "10.30pm to 12am"}
    browser(world).post("/profiles/default/settings", data={"form": "timing", **typed})
    saved = profiles.show(world.runtime, "default").model_dump()["dreaming"]
    assert (saved["schedule"], saved["quiet_hours"]) == ("0 9,18 * * *", "22:30-00:00")
