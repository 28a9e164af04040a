"""The registry of jobs. Another package names its definition in the entry points `teddy.jobs`."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from typing import TYPE_CHECKING

from teddy.runs.rules import descriptions
from teddy.runs.rules.reasons import BUILT_IN_JOBS

if TYPE_CHECKING:
    from sqlalchemy import Table

    from teddy.contracts.runs import Job
    from teddy.runs.definition import JobDefinition

_added: dict[Job, JobDefinition] = {}


def register(job: JobDefinition) -> None:
    """Every Teddy process must do so before it works, which an entry point sees to."""
    descriptions.declare(job.reasons, job.waits, {})
    _added[job.name] = job


@cache
def register_installed() -> None:
    for entry in entry_points(group="teddy.jobs"):
        register(entry.load())


def every() -> list[JobDefinition]:
    register_installed()
    return [*_built_in(), *_added.values()]


def named(name: Job) -> JobDefinition | None:
    """A channel test has none, and neither has a run whose row is damaged."""
    return next((job for job in every() if job.name is name), None)


def in_background() -> list[Job]:
    return [job.name for job in every() if job.background]


def added_tables() -> list[Table]:
    register_installed()
    return [table for job in _added.values() for table in job.own_tables]


@cache
def _built_in() -> list[JobDefinition]:
    return [import_module(f"{package}.job").JOB for package in BUILT_IN_JOBS]
