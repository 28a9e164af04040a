"""A Redis on which every message comes twice."""

import json
import threading
from collections import Counter
from contextlib import contextmanager

from teddy.queues import Service


@contextmanager
def doubling(redis):
    """Pushes every message that reaches one of Teddy's queues a second time, and counts them."""
    queues, seen, counts = {service.queue for service in Service}, set(), Counter()

    def double(monitor):
        for command in monitor.listen():
            if command["command"] == "ECHO done":
                return
            verb, _, rest = command["command"].partition(" ")
            queue, _, body = rest.partition(" ")
            if verb == "LPUSH" and queue in queues:
                message = json.loads(body)
                if (id := message["headers"]["id"]) not in seen:
                    seen.add(id)
                    message["properties"]["delivery_tag"] += "-again"
                    redis.client.lpush(queue, json.dumps(message))
                    counts[queue] += 1

    with redis.client.monitor() as monitor:
        thread = threading.Thread(target=double, args=[monitor])
        thread.start()
        yield counts
        redis.client.echo("done")
        thread.join()
