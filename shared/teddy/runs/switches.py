"""What holds for all profiles at once: the operator's pause and the endpoint breaker."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import select, update

from teddy.contracts.runs import Downtime
from teddy.contracts.values import LONG_AGO
from teddy.db.database import Transaction
from teddy.runs.tables import switches

_PROBE_SOONEST = timedelta(seconds=2)
_PROBE_LATEST = timedelta(minutes=5)


@dataclass(frozen=True, slots=True)
class Breaker:
    """An open breaker: no run that needs the endpoint starts until a probe succeeds."""

    opened_at: datetime
    probe_at: datetime
    cause: Downtime = Downtime.UNKNOWN


def paused_until(tx: Transaction) -> datetime:
    return tx.execute(select(switches.c.paused_until)).scalar() or LONG_AGO


def pause(tx: Transaction, until: datetime | None) -> None:
    tx.execute(update(switches).values(paused_until=until))


def breaker(tx: Transaction) -> Breaker | None:
    columns = switches.c["breaker_opened_at", "breaker_probe_at", "breaker_cause"]
    opened_at, probe_at, cause = tx.execute(select(*columns)).one()
    return Breaker(opened_at, probe_at, Downtime(cause or "")) if opened_at else None


def open_breaker(tx: Transaction, now: datetime) -> None:
    closed = update(switches).where(switches.c.breaker_opened_at.is_(None))
    tx.execute(closed.values(breaker_opened_at=now, breaker_probe_at=now + _PROBE_SOONEST))


def note_downtime(tx: Transaction, cause: Downtime, retry_after: timedelta | None) -> None:
    """Opens the breaker if need be. No probe comes sooner than the server has asked."""
    open_breaker(tx, now := tx.now())
    tx.execute(update(switches).values(breaker_cause=cause))
    # A balance that affords the probe may still not afford a prompt.
    if wait := _PROBE_LATEST if cause is Downtime.NO_CREDIT else retry_after:
        sooner = update(switches).where(switches.c.breaker_probe_at < now + wait)
        tx.execute(sooner.values(breaker_probe_at=now + wait))


def close_breaker(tx: Transaction) -> None:
    closed = {"breaker_opened_at": None, "breaker_probe_at": None, "breaker_cause": None}
    tx.execute(update(switches).values(closed))


def hasten_probe(tx: Transaction, now: datetime) -> None:
    later = update(switches).where(switches.c.breaker_probe_at > now)
    tx.execute(later.values(breaker_probe_at=now))


def take_probe(tx: Transaction) -> bool:
    """Gives one worker the probe that is due. The wait for the next is as long as the outage."""
    found, now = breaker(tx), tx.now()
    # If it opened in the future, the clock has been put back since.
    if found is None or found.opened_at <= now < found.probe_at:
        return False
    wait = min(max(now - found.opened_at, _PROBE_SOONEST), _PROBE_LATEST)
    untaken = update(switches).where(switches.c.breaker_probe_at == found.probe_at)
    return tx.execute(untaken.values(breaker_probe_at=now + wait)).rowcount == 1
