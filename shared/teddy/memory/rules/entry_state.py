"""What later statements and the passing of time make of an entry."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from teddy.contracts.statements import Link, Request, Standing
from teddy.memory.rules.grouping import OUTDATING, Group, Links
from teddy.memory.rules.statement import Statement

_STANDINGS = {
    Link.MOVES: Standing.MOVED,
    Link.CANCELS: Standing.CALLED_OFF,
    Link.ENDS: Standing.CALLED_OFF,
    Link.OUTCOME: Standing.TOLD_OF,
}
_LONG_OVER = timedelta(days=7)
_WESTMOST = timedelta(hours=12)


@dataclass(frozen=True, slots=True)
class Verdict:
    forgotten_by: Statement | None = None
    replaced_by: Statement | None = None
    standing: Standing | None = None


def judge(
    group: Group, links: Links, held_at: datetime | None, counts: Callable[[Statement], bool]
) -> Verdict:
    """Only what was said after the entry last was, or after the owner held it, can end it."""
    shown = group.shown
    if is_request_to_forget(shown):
        return Verdict(forgotten_by=shown)
    for request, _ in group.later(links, Link.FORGETS):
        if not held_at or request.said_at > held_at:
            return Verdict(forgotten_by=request)
    change = shown.fields.change if shown.fields else None
    standing = Standing.TOLD_OF if change is Link.OUTCOME else Standing.ON
    for later, link in group.later(links, *OUTDATING, Link.OUTCOME):
        if later.moment <= group.moment or not counts(later):
            continue
        if link is not Link.OUTCOME and not _was_over(shown, later, link):
            return Verdict(replaced_by=later, standing=_STANDINGS.get(link, standing))
        if link is Link.OUTCOME and _had_begun(shown, later):
            standing = Standing.TOLD_OF
    return Verdict(standing=standing)


def is_request_to_forget(statement: Statement) -> bool:
    return bool(statement.fields and statement.fields.request is Request.FORGET)


def expiry(group: Group) -> date | None:
    if group.shown.timing.expires_on is None:
        return None
    return max(filter(None, (each.timing.expires_on for each in group.members)))


def today_everywhere(now: datetime) -> date:
    """What expired before this day has lapsed in every zone."""
    return (now - _WESTMOST).date()


def _was_over(event: Statement, later: Statement, link: Link) -> bool:
    """Last month's appointment is not the one that is moved or called off today."""
    last = None if event.timing.yearly else event.timing.until or event.timing.on
    return bool(last and link in _STANDINGS and last + _LONG_OVER < later.said_at.date())


def _had_begun(event: Statement, later: Statement) -> bool:
    today = later.said_at.astimezone(later.zone).date()
    return not event.timing.yearly and (event.timing.on or today) <= today
