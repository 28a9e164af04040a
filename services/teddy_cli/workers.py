"""Running services' tasks in this process. `teddy up` starts this module as its children."""

import os
import socket
import sys
import threading
import warnings
from collections.abc import Sequence
from importlib import import_module

from celery import beat, signals
from celery.exceptions import SecurityWarning

from teddy.queues import Service
from teddy.workers.tasks import Duty, celery_app
from teddy_cli.supervisor import end_with_parent


def duty(service: Service) -> Duty:
    found: Duty = import_module(f"teddy_{service}.tasks").DUTY
    return found


def run(services: Sequence[Service], *celery_options: str) -> None:
    duties = [duty(service) for service in services]
    app = celery_app(*duties)

    @signals.worker_ready.connect(weak=False)
    def begin(**_: object) -> None:
        if Service.SCHEDULER in services:
            # Left to itself it would keep a file in the working directory, whatever is configured.
            ticks = beat.Service(app, scheduler_cls=app.conf.beat_scheduler)
            threading.Thread(target=ticks.start, daemon=True).start()

    warnings.simplefilter("ignore", SecurityWarning)  # It is about pickle, which is never accepted.
    app.worker_main(
        [
            "--quiet",
            "worker",
            f"--hostname={'+'.join(services)}-{os.getpid()}@{socket.gethostname()}",
            "--without-gossip",
            "--without-mingle",
            *celery_options,
        ]
    )


if __name__ == "__main__":
    end_with_parent()
    run([Service(name) for name in sys.argv[1].split("+")], *sys.argv[2:])
