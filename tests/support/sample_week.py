"""A week of one owner, for the pages' pictures and for checking them when they are full."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from tests.support.stand_ins import SCENE, proposal

ZONE = ZoneInfo("Europe/Berlin")
HERE = "/profiles/default"
PAGES = {
    "overview": HERE,
    "first-steps": f"{HERE}/start",
    "field-book": f"{HERE}/lore",
    "entries": f"{HERE}/lore?show=all",
    "told": f"{HERE}/told",
    "recall": f"{HERE}/recall",
    "agenda": f"{HERE}/agenda",
    "journal": f"{HERE}/journal",
    "settings": f"{HERE}/settings",
    "access": f"{HERE}/tokens",
    "every-token": "/tokens",
    "screen": f"{HERE}/screen",
    "fleet": "/fleet",
    "fleet-runs": "/fleet/runs?category=published",
    "reference": "/docs",
    "login": "/login",
    "nothing": "/nothing",
}

_GARDEN = SCENE | {
    "location": "garden",
    "activity": "planning",
    "focus": "home",
    "mode": "playful",
    "momentum": "starting",
    "metrics": {"energy": 3, "depth": 2, "variety": 4},
}
_SAID = (
    "I live in Leeds. Which herbs survive on a shady windowsill?",
    "My driving test is in 2 days. How do I stay calm at roundabouts?",
    "I'm allergic to walnuts. What else goes into a pesto?",
    "My son is called Ivo. Can you suggest a bedtime story about trains?",
    "I now live in Bristol. What grows in pots on a balcony?",
    "How deep should a raised bed be for carrots?",
    "I work as a nurse. Can you turn these notes into a rota?",
    "I have a job interview in 3 days. What might they ask?",
    "Which tomatoes ripen earliest?",
    "I'm learning Portuguese. How do I say good evening?",
    "We're going to Lisbon in 20 days. What should we see?",
    "When do I sow dwarf beans?",
    "My mum's birthday is on 3 May. What could I make for her?",
    "Do strawberries need netting?",
)


def live_a_week(world, days=7):
    """The real reader and writer, on the world's clock. Only the scene is scripted."""
    world.model.propose = lambda packet: proposal(packet, scene=_GARDEN, lore=[])
    world.clock.advance_to("06:00", ZONE.key)
    world.enable_dreaming(timezone=ZONE.key, writer="embedded")
    end, said, mirrored = world.now + timedelta(days=days - 1, hours=10), iter(_SAID), 0
    while world.now < end:
        world.clock.advance("1h")
        if world.now.astimezone(ZONE).hour in (11, 16):
            world.talk(user=next(said), assistant="Here is what I would do.")
        world.sweep()
        for letter in world.receiver.letters[mirrored:]:
            world.mirror(letter)
            mirrored += 1
        world.settle()
