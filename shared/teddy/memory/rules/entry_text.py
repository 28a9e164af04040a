"""Entries in words for their owner: an event's days, and the whole field book as Markdown."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, tzinfo

from teddy.contracts.memory import By, Entry, Kind, State
from teddy.contracts.values import UNDATED, inert

_MARKDOWN = re.compile(r"[\\`*_\[\]<>#|~&]|^[-+]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")


def day(on: date) -> str:
    return f"{on.day} {on:%B %Y}"


def said_on(on: date) -> str:
    return "on an unknown day" if on.year == UNDATED.year else f"on {day(on)}"


def days(entry: Entry) -> str | None:
    """None for a fact."""
    if entry.on is None:
        return "no date" if entry.kind is Kind.EVENT else None
    if entry.yearly:
        return f"every {entry.on.day} {entry.on:%B}"
    if entry.until:
        return f"{day(entry.on)} to {day(entry.until)}"
    return f"{day(entry.on)}, {entry.at:%H:%M}" if entry.at else day(entry.on)


def markdown(entries: Sequence[Entry], zone: tzinfo) -> str:
    latest_first = sorted(entries, key=lambda entry: entry.last_at, reverse=True)
    current = [entry for entry in latest_first if entry.state is State.CURRENT]
    sections = {
        "Facts": [entry for entry in current if entry.kind is Kind.FACT],
        "Events": [entry for entry in current if entry.kind is Kind.EVENT],
        "No longer so": [entry for entry in latest_first if entry.state is State.SUPERSEDED],
        "Lapsed": [entry for entry in latest_first if entry.state is State.LAPSED],
        "Dismissed": [entry for entry in latest_first if entry.state is State.DISMISSED],
    }
    lines = ["# Field book"]
    for heading, listed in sections.items():
        if listed:
            lines += ["", f"## {heading}", ""]
            lines += (
                f"- {_plain(each.in_full)} ({'; '.join(_notes(each, zone))})" for each in listed
            )
    return "\n".join(lines) + "\n"


def _notes(entry: Entry, zone: tzinfo) -> Iterator[str]:
    yield from filter(None, [days(entry)])
    verb = "written" if entry.by is By.OWNER else "said"
    yield f"{verb} {said_on(entry.last_at.astimezone(zone).date())}"
    if entry.private:
        yield "private"
    if entry.pinned:
        yield "pinned"


def _plain(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(inert(text).split()))
