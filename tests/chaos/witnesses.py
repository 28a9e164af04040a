"""The model and the agent. Each can be made to misbehave, and keeps its own account."""

import json
import random
import time
from queue import SimpleQueue

from tests.support.stand_ins import (
    HANG_UP,
    Model,
    Receiver,
    Reply,
    completion,
    draft,
    proposal,
    scene_of,
    silence,
)


def _think():
    """Long enough that a fault often finds a request in flight."""
    time.sleep(random.uniform(0, 0.4))


class MoodyModel(Model):
    def __init__(self):
        super().__init__()
        self.mood = None
        self.answers = {}
        """By run id, each valid answer that it began to give."""

    def propose(self, packet):
        run_id = packet["execution_id"]
        return self._answer(run_id, proposal(packet, scene=scene_of(run_id)))

    def dream(self, brief):
        return self._answer(brief["run_id"], (silence if random.random() < 0.2 else draft)(brief))

    def _answer(self, run_id, answer):
        _think()
        if self.mood == "fails":
            return random.choice(
                [Reply(500), Reply(503), Reply(401), HANG_UP, "I would rather not."]
            )
        self.answers[run_id] = answer
        while self.mood == "hangs":
            time.sleep(0.1)
        return Reply(body=self._trickle(completion(json.dumps(answer)).body))

    def _trickle(self, body):
        while self.mood == "trickles" and body:
            yield body[:1]
            body = body[1:]
            time.sleep(0.2)
        yield body


class MoodyReceiver(Receiver):
    def __init__(self):
        super().__init__()
        self.mood = None
        self.taken = []
        """Every letter that reached its owner, whatever the reply said."""
        self.to_mirror = SimpleQueue()

    def respond(self, request):
        if self.mood == "is busy":
            return Reply(429)
        if self.mood == "drops connections" and random.random() < 0.3:
            return HANG_UP
        self.taken.append(request.json)
        if random.random() < 0.95:
            self.to_mirror.put(request.json)
        _think()
        while self.mood == "hangs":
            time.sleep(0.1)
        return HANG_UP if self.mood == "drops connections" else Reply()
