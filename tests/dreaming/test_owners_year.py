"""One owner's year with the embedded reader and writer. With `-s`, it prints the messages."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from teddy.contracts.dreaming import Feedback
from teddy.operations import journal
from teddy.operations.validation import validate
from teddy.queues import Service
from tests.support.pace import one_database
from tests.support.stand_ins import proposal
from tests.support.world import exchanges

ZONE = ZoneInfo("Europe/Berlin")
DAYS = 400
DOWNTIME = range(219, 227)

# Days count from the start. `{40}` is the date of day 40.
STORY = {
    1: "My birthday is on {20}.",
    30: "My driving test is on {40}. What do examiners look for?",
    60: "I have a job interview at Halden Press on {66}.",
    66: "The interview went really well, they offered me the job!",
    80: "My knee operation is on {90}.",
    84: "The hospital has moved my knee operation to {104}.",
    120: "I'm running my first half marathon on {135}.",
    128: "I pulled out of the half marathon.",
    150: "My piano recital is on {160}.",
    155: "Please don't message me for the next two weeks.",
    180: "My Spanish exam is on {190}.",
    200: "I'm retaking my Spanish exam on {210}.",
    215: "We move house on {222}.",
    240: "My sister's wedding is on {250}.",
    270: "My grandmother's funeral is on {276}.",
    330: "My graduation is on {340}.",
}
UNWELCOME_ON = 189
WRITTEN = {
    20: "irthday",
    39: "driving test",
    41: "driving test",
    65: "interview",
    103: "knee operation",
    105: "knee operation",
    189: "Spanish exam",
    339: "graduation",
    341: "graduation",
}


@pytest.mark.slow
@one_database
def test_a_year_brings_each_welcome_message_once_and_no_other(world):
    first = world.now.date()
    days = [first + timedelta(days=number) for number in range(DAYS)]
    dates = [f"{day.day} {day:%B}" for day in days]
    world.restart(memory_reader="embedded")
    world.model.propose = lambda packet: proposal(packet, lore=[])
    channel = world.receiver.channel | {"confirm": "ack"}
    world.enable_dreaming(timezone=ZONE.key, writer="embedded", channel=channel)
    sent: list[tuple[int, str]] = []

    def at(day: date, hour):
        world.clock.now = datetime.combine(day, time(hour), ZONE).astimezone(UTC)

    for number, day in enumerate(days[1:], 1):
        for hour in () if number in DOWNTIME else (9, 14, 19):
            at(day, hour)
            world.nudges.append((Service.SCHEDULER, []))
            world.settle(without=[Service.STATUS])
            sent += [(number, letter["text"]) for letter in world.receiver.letters[len(sent) :]]
        at(day, 21)
        if number == UNWELCOME_ON:
            journal.give_feedback(world.runtime, "default", None, Feedback.UNWELCOME)
        if number == 300:
            old = "My thesis defence is tomorrow."
            world.post(*exchanges(1, world.now - timedelta(days=9), user=old, session="import"))
        if number in STORY or number % 14 == 0:
            said = STORY.get(number, "How long does rice keep?").format(*dates)
            world.talk(user=said, assistant="I see.")
            world.sweep()

    print(*(f"{days[number]:%a %d %b %Y}  {text}" for number, text in sent), sep="\n")
    next_birthday = next(n for n in range(380, DAYS) if dates[n] == dates[20])
    expected = WRITTEN | {next_birthday: "irthday"}
    assert [number for number, _ in sent] == sorted(expected)
    assert all(expected[number] in text for number, text in sent)
    assert len({datetime.combine(day, time(9), ZONE).utcoffset() for day in days}) == 2
    assert validate(world.runtime).findings == []
