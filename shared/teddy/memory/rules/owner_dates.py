"""Applies the dates that the owner sets by hand."""

from dataclasses import asdict

from teddy.contracts.memory import Dating, Entry, Kind
from teddy.errors import TeddyError
from teddy.language.dates import When


def dates_of(entry: Entry) -> When | None:
    return When(entry.on, entry.until, entry.yearly) if entry.kind is Kind.EVENT else None


def redated(when: When | None, given: Dating) -> When | None:
    """A new first day leaves the old last day behind, and no first day makes a fact."""
    sent = given.model_dump(include={"on", "until", "yearly"}, exclude_unset=True)
    if given.kind is Kind.FACT:
        if any(sent.values()):
            raise TeddyError("a fact has no date")
        return None
    old = when or When()
    if sent.get("on", old.on) != old.on:
        old = When(yearly=old.yearly and given.on is not None)
    new = When(**asdict(old) | sent)
    if new.on is None:
        if new.until or new.yearly:
            raise TeddyError("give the first day too")
        undated = given.kind is Kind.EVENT or (when is not None and "on" not in sent)
        return When() if undated else None
    if new.until and new.until < new.on:
        raise TeddyError("the last day lies before the first")
    return When(new.on, None if new.until == new.on else new.until, new.yearly)
