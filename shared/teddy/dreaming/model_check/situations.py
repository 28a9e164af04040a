"""The made-up situations, each as the brief that a real run would compose."""

import tomllib
from dataclasses import dataclass
from datetime import date, datetime
from importlib.resources import files
from typing import Any, Literal
from zoneinfo import ZoneInfo

from teddy.contracts.ambient import Source
from teddy.contracts.dreaming import Brief, DatedEntry, Occasion, Phase
from teddy.language import dates

_ZONE = "Europe/Berlin"
_RUN_ID = "0195f3a7c2e4b8d16a90f5e"


@dataclass(frozen=True, slots=True)
class Situation:
    name: str
    expected: Literal["send", "silent"]
    allows_quiet: bool
    brief: Brief

    @property
    def now(self) -> datetime:
        return datetime.fromisoformat(self.brief.local_time)


def load() -> list[Situation]:
    return parse(files(__package__).joinpath("situations.toml").read_text("utf-8"))


def parse(text: str) -> list[Situation]:
    written = tomllib.loads(text)
    now = written["now"].astimezone(ZoneInfo(_ZONE))
    return [
        Situation(
            each["name"], each["expected"], each.get("allows_quiet", False), _brief(each, now)
        )
        for each in written["situation"]
    ]


def _brief(written: dict[str, Any], now: datetime) -> Brief:
    def distance(day: date) -> str:
        return dates.distance(dates.When(day), now.date())

    exchanges, event = written["exchange"], written.get("event")
    sources = tuple(
        Source(id=str(id), completed_at=each["at"], user=each["user"], assistant=each["assistant"])
        for id, each in enumerate(exchanges, 101)
    )
    said_at = exchanges[0]["at"]
    said, on = distance(said_at.date()), event["on"] if event else now.date()
    occasion = Occasion(
        id="e1",
        kind="event" if event else "follow_up",
        entry_id=1 if event else None,
        text=event["text"] if event else sources[0].user,
        said_at=said_at,
        said=said,
        on=on,
        when=distance(on),
        phase=Phase.BEFORE if event and on >= now.date() else Phase.AFTER,
        sources=sources[:1],
        since=tuple(s for s, each in zip(sources, exchanges, strict=True) if each.get("about")),
        later=sources[1:],
    )
    lore = (*([event["text"]] if event else []), *written.get("lore", []))
    return Brief(
        run_id=_RUN_ID,
        local_time=now.isoformat(),
        timezone=_ZONE,
        scene={},
        sources=sources,
        latest=sources,
        lore=lore,
        entries=tuple(
            DatedEntry(id=id, text=text, said_at=said_at, said=said)
            for id, text in enumerate(lore, 1)
        ),
        recent_messages=(),
        occasions=(occasion,) if event or written.get("follow_up") else (),
    )
