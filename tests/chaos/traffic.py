"""Owners who keep talking, and an agent that mirrors what it is sent. Both use only the API."""

import random
import threading
from collections import Counter, defaultdict
from contextlib import suppress
from queue import Empty

import httpx2

from tests.support.world import exchanges, message

_CLIENTS = 4
_DREAMING = {
    "schedule": "* * * * *",
    "jitter": 60,
    "quiet_hours": None,
    "daily_limit": 100,
    "max_unanswered": 100,
    "cooldown": 0,
    "idle_for": 0,
    "confirm_within": 15,
}


class Traffic:
    def __init__(self, rig, seed, profiles, rate):
        self._api, self._receiver, self._now = rig.cluster.api, rig.receiver, rig.now
        self._seed, self._rate = seed, rate
        self.owners = [f"owner-{number}" for number in range(profiles)]
        self.acknowledging = set(self.owners[::4])
        """The profiles whose channel has no mirror."""
        self.accepted = defaultdict(list)
        """By profile, the owner's side of each exchange that the API accepted."""
        self.mirrored = set()
        self.replies = Counter()
        self._hushed, self._closed = threading.Event(), threading.Event()
        self._talkers = [
            threading.Thread(target=self._talk, args=[self.owners[first::_CLIENTS]])
            for first in range(_CLIENTS)
        ]
        self._agent = threading.Thread(target=self._mirror)

    def __enter__(self):
        for name in self.owners:
            confirm = "ack" if name in self.acknowledging else "mirror"
            dreaming = _DREAMING | {"channel": self._receiver.channel | {"confirm": confirm}}
            settings = {"timezone": "UTC", "ambient": {"min_interval": 0}, "dreaming": dreaming}
            self._api.put(f"/v1/profiles/{name}", json=settings).raise_for_status()
        for thread in (*self._talkers, self._agent):
            thread.start()
        return self

    def __exit__(self, *_):
        self._hushed.set()
        self._closed.set()
        for thread in (*self._talkers, self._agent):
            thread.join()

    def hush(self):
        """No more talk and no more Dreaming slots. Mirrors still come."""
        self._hushed.set()
        for thread in self._talkers:
            thread.join(timeout=120)
        for name in self.owners:
            self._api.put(f"/v1/profiles/{name}", json={"timezone": None}).raise_for_status()

    def say(self, name):
        text = f"This is turn {len(self.accepted[name])} of {name}."
        if self._insist(name, exchanges(1, self._now(), user=text)):
            self.accepted[name].append(text)

    def _talk(self, owners):
        chance = random.Random(f"{self._seed} {owners}")
        while not self._hushed.wait(chance.expovariate(self._rate / _CLIENTS)):
            name = chance.choice(owners)
            self.say(name)
            if chance.random() < 0.25:
                self._post(name, "runs", {"job": "dreaming"})

    def _mirror(self):
        while not self._closed.is_set():
            with suppress(Empty):
                letter = self._receiver.to_mirror.get(timeout=0.1)
                if letter["profile"] not in self.acknowledging:
                    self.mirrored.add(letter["run_id"])
                    mirror = message("delivery", letter["text"], self._now())
                    self._insist(letter["profile"], [mirror])

    def _insist(self, name, messages):
        """As a client should: the same messages again, until they are accepted."""
        while not self._post(name, "messages", {"messages": messages}):
            if self._closed.wait(0.3):
                return False
            # The agent shares Teddy's clock, which may have been put back meanwhile.
            messages = [
                each | {"at": min(each["at"], self._now().isoformat())} for each in messages
            ]
        return True

    def _post(self, name, path, body):
        try:
            reply = self._api.post(f"/v1/profiles/{name}/{path}", json=body)
        except httpx2.TransportError:
            self.replies["none"] += 1
            return False
        self.replies["too early" if "in the future" in reply.text else reply.status_code] += 1
        return reply.is_success
