"""Celery: one queue a service, carrying nudges that may be lost, doubled or late."""

from collections.abc import Sequence
from enum import StrEnum, auto
from typing import Protocol


class Service(StrEnum):
    SCHEDULER = auto()
    PROPOSAL = auto()
    HEARTBEAT = auto()
    DELIVERY = auto()
    STATUS = auto()
    INTAKE = auto()

    @property
    def queue(self) -> str:
        return f"teddy.{self}"


class Nudge(Protocol):
    """Tells a service that it has work. It carries run ids at most, and never fails."""

    def __call__(self, service: Service, run_ids: Sequence[str] = (), /) -> None: ...
