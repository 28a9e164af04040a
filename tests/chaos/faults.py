"""What can go wrong. A fault lasts for its `with` block, and touches only what the rig started."""

import signal
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from tests.chaos.rig import SERVICES

_LONG_FREEZE = 25
"""Seconds. Past a run's deadline, and past the time that PostgreSQL lets a lock be sat on."""


@dataclass(frozen=True)
class Fault:
    target: str
    name: str
    happening: Callable

    def __str__(self):
        return f"{self.target} {self.name}"


@contextmanager
def _ended(number, rig, service, chance):
    replica = _one_of(rig, service, chance)
    replica.process.send_signal(number)
    replica.process.wait(timeout=120)
    yield
    with rig.starting:
        replica.start()


@contextmanager
def _frozen(rig, service, chance):
    process = _one_of(rig, service, chance).process
    process.send_signal(signal.SIGSTOP)
    yield
    process.send_signal(signal.SIGCONT)


@contextmanager
def _flushed(rig, *_):
    rig.redis.client.flushall()
    yield
    rig.redis.client.flushall()


@contextmanager
def _down(number, rig, target, _):
    server = getattr(rig, target)
    if number:
        server.process.send_signal(number)
    server.stop()
    yield
    server.start()


@contextmanager
def _in_mood(mood, rig, target, _):
    getattr(rig, target).mood = mood
    yield
    getattr(rig, target).mood = None


def _one_of(rig, service, chance):
    return chance.choice([each for each in rig.replicas if each.service == service])


def _moods(target, *moods):
    return [Fault(target, mood, partial(_in_mood, mood)) for mood in moods]


OF_THE_WITNESSES = [
    *_moods("model", "hangs", "trickles", "fails"),
    Fault("model", "is down", partial(_down, None)),
    *_moods("receiver", "drops connections", "hangs", "is busy"),
    Fault("receiver", "is down", partial(_down, None)),
]
FAULTS = [
    *(Fault(service, "killed", partial(_ended, signal.SIGKILL)) for service in SERVICES),
    *(Fault(service, "frozen", _frozen) for service in SERVICES),
    Fault("proposal", "terminated", partial(_ended, signal.SIGTERM)),
    Fault("delivery", "terminated", partial(_ended, signal.SIGTERM)),
    Fault("redis", "flushed", _flushed),
    Fault("redis", "restarted", partial(_down, None)),
    Fault("redis", "killed", partial(_down, signal.SIGKILL)),
    Fault("postgres", "restarted", partial(_down, None)),
    Fault("postgres", "crashed", partial(_down, signal.SIGQUIT)),
    *OF_THE_WITNESSES,
]
TARGETS = list(dict.fromkeys(fault.target for fault in FAULTS))


def rounds(chance, size, faults):
    """Endless. Each has a fault for so many targets, and a target gets all of its own in turn."""
    decks = {target: [] for target in dict.fromkeys(fault.target for fault in faults)}

    def deal(target):
        if not decks[target]:
            own = [fault for fault in faults if fault.target == target]
            decks[target] = chance.sample(own, len(own))
        return decks[target].pop()

    while True:
        yield [deal(target) for target in chance.sample(list(decks), min(size, len(decks)))]


def inflict(rig, faults, chance, longest):
    """Each begins and ends in its own time, so that they overlap in ever new ways."""

    def one(fault, own_chance):
        time.sleep(own_chance.uniform(0, longest / 2))
        long = fault.name == "frozen" and own_chance.random() < 0.15
        with fault.happening(rig, fault.target, own_chance):
            time.sleep(_LONG_FREEZE if long else own_chance.uniform(0.5, longest))

    chances = [type(chance)(chance.random()) for _ in faults]
    with ThreadPoolExecutor(len(faults)) as pool:
        list(pool.map(one, faults, chances))
