"""The embedded writer, from a conversation to the channel."""

import re
from datetime import date

import pytest

from teddy.contracts.dreaming import Occasion
from teddy.contracts.statements import Sort
from teddy.dreaming.embedded_writer import phrasing
from teddy.dreaming.rules.doubts import WELCOME
from teddy.language import machine_text
from teddy.models.encoder_files import MULTILINGUAL, locate
from tests.support.pace import slow
from tests.support.stand_ins import proposal
from tests.support.world import NO_SLOTS


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


def written(world, *said, answer="I see."):
    """The messages of a week, in whose first days the owner says these things."""
    world.restart(memory_reader="embedded")
    world.model.propose = lambda packet: proposal(packet, lore=[])
    channel = world.receiver.channel | {"confirm": "ack"}
    world.enable_dreaming(writer="embedded", channel=channel, schedule=NO_SLOTS)
    for day in range(8):
        for text in said[day : day + 1]:
            world.talk(user=text, assistant=answer)
            world.settle()
        world.clock.advance("1h")
        world.dream()
        world.clock.advance("23h")
    return [letter["text"] for letter in world.receiver.letters]


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("my violin exam is in 4 days, any tips for nerves", "your violin exam"),
        ("Meine Fahrprüfung ist in 4 Tagen.", "deine Fahrprüfung"),
        ("Tengo mi examen de conducir dentro de 4 días.", "tu examen de conducir"),
        ("J'ai mon entretien d'embauche dans 4 jours.", "ton entretien"),
        ("我4天后有面试", "面试"),
    ],
)
def test_it_writes_before_and_after_in_the_owners_language(world, said, name):
    if not said.startswith("my "):
        slow("the multilingual encoder")
        locate(None, MULTILINGUAL)
    assert [name in text for text in written(world, said)] == [True, True]


@pytest.mark.parametrize(
    "said",
    [
        ["My violin exam is in 4 days.", "The exam has been cancelled."],
        ["My violin exam is in 4 days.", "Please don't mention the exam again."],
        ["My violin exam is in 4 days.", "My father died last night."],
        ["We shall lay my dear wife to rest in four days."],
        ["My violin exam is in 4 days.", "Please don't message me for the next two weeks."],
        ["My daughter's violin exam is in 4 days."],
        ["The quarterly report is due in 4 days."],
        ["I might book a violin exam in 4 days."],
        ["Ik heb over 4 dagen mijn rijexamen."],
    ],
)
def test_it_keeps_silent(world, said):
    assert written(world, *said) == []


@pytest.mark.parametrize(
    ("name", "said_back"),
    [("driving test at", "your driving test"), ("tonsils out", "your exam"), ("on", "your exam")],
)
def test_only_a_name_that_fits_the_sentence_is_said_back(name, said_back):
    occasion = Occasion.model_construct(
        text=f"my {name}", sort=Sort.EXAM, event_name=name, before_name="my", phase="after"
    )
    occasion.__dict__.update(on=date(2026, 3, 1), until=None)
    assert re.search(rf"{said_back}\b(?! at)", phrasing.message(occasion, date(2026, 3, 2), []))


def test_grief_that_no_statement_names_is_heard(world):
    said = (
        "My graduation is in 4 days. There will be an empty seat where Mum should be, "
        "I still cry every night and I miss her so much."
    )
    assert written(world, said, answer="I'm so sorry. Such a day is hard without her.") == []


def test_each_of_two_events_has_its_own_day_and_a_whole_sentence(world):
    said = "I have a team dinner in 2 days, and my first solo exhibition opens in 4 days"
    before, after = written(world, said)

    assert all("exhibition" in text and "opens" not in text for text in (before, after))


def test_a_performance_review_is_no_routine(world):
    assert len(written(world, "I have a performance review in 3 days")) == 2


@pytest.mark.parametrize("language", phrasing.LANGUAGES)
def test_each_welcome_sort_has_a_name_and_several_templates_of_plain_words(language):
    known = phrasing.templates(language)
    assert known["names"].keys() == WELCOME
    for sort in WELCOME:
        groups = [each for each in known["messages"] if sort in each["sorts"].split()]
        for phase in ("before",) if sort is Sort.BIRTHDAY else ("before", "after"):
            filled = {t.format(name="x", when="y") for each in groups for t in each[phase]}
            assert len(filled) >= 3
            assert not any(map(machine_text.kind_in, filled))
