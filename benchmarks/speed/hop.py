"""A bare Celery hop: from sending an empty task to the first line of that task."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from celery import Celery

app = Celery("hop", set_as_current=False)
app.conf.update(task_ignore_result=True, task_default_queue="hop", worker_redirect_stdouts=False)


@app.task(name="hop")
def arrive() -> None:
    print(time.time(), flush=True)


@contextmanager
def worker(broker_url: str) -> Iterator[Callable[[], float]]:
    app.conf.broker_url = broker_url
    command = [sys.executable, "-m", "celery", "-A", __name__, "-b", broker_url, "--quiet"]
    options = ["--pool=threads", "--prefetch-multiplier=0", "--without-gossip", "--without-mingle"]
    with subprocess.Popen(
        [*command, "worker", *options], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:

        def time_a_hop() -> float:
            assert process.stdout
            sent = time.time()
            arrive.delay()
            return float(process.stdout.readline()) - sent

        try:
            yield time_a_hop
        finally:
            process.kill()
