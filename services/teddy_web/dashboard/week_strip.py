"""Where a week's runs and quiet hours lie on a day's line, in percent of its width."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time

from teddy.contracts.runs import Category, Job
from teddy.contracts.status import Day, Tick

_SIGN_WIDTH = 6
"""On a phone."""
_LONGEST_ROW = 6


@dataclass(frozen=True, slots=True)
class Line:
    day: Day
    ticks: list[tuple[float, Category]]
    """Ambient's runs. Those that would cover each other are drawn once, the troubled on top."""
    marks: list[tuple[float, int, Tick]]
    """Dreaming's runs and channel tests, each with how many signs' widths it is moved aside."""


def line(day: Day, now: datetime) -> Line:
    placed = [(place(run.at.astimezone(now.tzinfo).time()), run) for run in day.runs]
    ticks = {(round(x * 2) / 2, run.category) for x, run in placed if run.job is Job.AMBIENT}
    return Line(
        day,
        sorted(ticks, key=lambda tick: (tick[1] is not Category.PUBLISHED, tick)),
        [*_apart([(x, run) for x, run in placed if run.job is not Job.AMBIENT])],
    )


def _apart(marks: list[tuple[float, Tick]]) -> Iterator[tuple[float, int, Tick]]:
    """Signs that would cover each other stand in a row, which grows towards the middle."""
    rows: list[list[tuple[float, Tick]]] = []
    for mark in marks:
        if not rows or mark[0] - rows[-1][0][0] > _SIGN_WIDTH:
            rows.append([])
        rows[-1].append(mark)
    for row in (each[-_LONGEST_ROW:] for each in rows):
        x = row[0][0]
        for step, (_, run) in enumerate(row, 0 if x < 50 else 1 - len(row)):
            yield x, step, run


def place(clock: time) -> float:
    return round((clock.hour * 60 + clock.minute) / 14.4, 2)


def bands(quiet_span: tuple[time, time] | None) -> list[tuple[float, float]]:
    """The start and width of each part of the quiet hours; over midnight there are two."""
    if quiet_span is None:
        return []
    start, end = map(place, quiet_span)
    return [(start, end - start)] if start < end else [(0, end), (start, 100 - start)]
