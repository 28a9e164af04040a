"""What a time zone tells of its owner's calendar."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

_MONTH_FIRST = frozenset({"US", "PH", "PR", "GU", "AS", "VI", "CN", "JP", "KR", "TW", "HU"})
_EITHER_ORDER = frozenset({"CA", "ZA", "KE", "BZ", "PA"})


@dataclass(frozen=True)
class Region:
    country: str | None = None
    southern: bool = False

    @property
    def day_first(self) -> bool | None:
        """Whether 03/04 is in April; None where both orders are in use."""
        if self.country is None or self.country in _EITHER_ORDER:
            return None
        return self.country not in _MONTH_FIRST


def of(zone: str) -> Region:
    return _regions().get(zone, Region())


@cache
def _regions() -> dict[str, Region]:
    table = files("tzdata").joinpath("zoneinfo", "zone.tab").read_text(encoding="utf-8")
    rows = (line.split("\t") for line in table.splitlines() if not line.startswith("#"))
    return {zone: Region(country, place.startswith("-")) for country, place, zone, *_ in rows}
