"""The embedded writer, from a conversation to the channel."""

import string

import pytest

from teddy.dreaming.embedded_writer import lexicon
from teddy.language import machine_text
from teddy.models.encoder_files import MULTILINGUAL, locate
from tests.support.pace import slow
from tests.support.stand_ins import proposal
from tests.support.world import NO_SLOTS


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


def written(world, *said):
    """The messages of a week, in whose first days the owner says these things."""
    world.restart(memory_reader="embedded")
    world.model.propose = lambda packet: proposal(packet, lore=[])
    channel = world.receiver.channel | {"confirm": "ack"}
    world.enable_dreaming(writer="embedded", channel=channel, schedule=NO_SLOTS)
    for day in range(8):
        for text in said[day : day + 1]:
            world.talk(user=text, assistant="I see.")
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
        ["My daughter's violin exam is in 4 days."],
        ["The quarterly report is due in 4 days."],
        ["I might book a violin exam in 4 days."],
        ["Ik heb over 4 dagen mijn rijexamen."],
    ],
)
def test_it_keeps_silent(world, said):
    assert written(world, *said) == []


@pytest.mark.parametrize("language", lexicon.LANGUAGES)
def test_each_language_has_every_phrasing_and_none_is_machine_text(language):
    known = lexicon.of(language)
    for tone in {kind.tone for kind in known.kinds.values()}:
        for phase in ("before", "after"):
            for phrasing in known.say[f"{tone}.{phase}"].splitlines():
                slots = {slot for _, slot, _, _ in string.Formatter().parse(phrasing) if slot}
                assert slots <= {"name", "when", *(["day"] if "yesterday" in known.say else [])}
                assert not machine_text.kind_in(phrasing.format_map(dict.fromkeys(slots, "x")))
