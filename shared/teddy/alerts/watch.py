"""Looking for incidents at each sweep's interval, and pinging a dead man's switch.

It runs in the web service, which needs neither the broker nor the scheduler in order to notice
that they have stopped. Its own end is what the switch is for.
"""

import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime

from sqlalchemy import delete, select
from sqlalchemy.exc import SQLAlchemyError

from teddy import proxies
from teddy.alerts import findings
from teddy.alerts.rules import phases
from teddy.alerts.rules.phases import Incident, Phase
from teddy.contracts.status import Description
from teddy.db import troubles
from teddy.db.database import Transaction
from teddy.errors import TeddyError
from teddy.logs import log
from teddy.runs import last_active
from teddy.runs.tables import switches
from teddy.runtime import Runtime
from teddy.settings import Settings
from teddy.status.tables import incidents

_PING_SECONDS = 10
_FIRST_TRIES, _THEN_EVERY = (1, 2, 8, 32), 240
"""In looks. A send that is reported as failed may still have arrived, so tries grow rare."""

_Alerts = dict[str, tuple[str, str]]
"""By incident, a title and a text."""
Send = Callable[[str, str], bool]
"""Takes a title and a text, and says whether they went."""


def start(runtime: Runtime) -> None:
    settings = runtime.settings
    if settings.alert_url or settings.ping_url:
        threading.Thread(target=Watch(runtime, sender(settings)).run, daemon=True).start()


def sender(settings: Settings) -> Send | None:
    if settings.alert_url is None:
        return None
    from apprise import Apprise, NotifyFormat  # It is large, and only alerts need it here.

    proxies.exempt_this_machine()
    services = Apprise()
    if not services.add(settings.alert_url.get_secret_value()):
        raise TeddyError(
            "TEDDY_ALERT_URL: Apprise cannot use it; expected one such as ntfys://host/topic"
        )
    return lambda title, text: bool(services.notify(text, title, body_format=NotifyFormat.TEXT))


class Watch:
    def __init__(self, runtime: Runtime, send: Send | None) -> None:
        self._runtime, self._send = runtime, send
        self._of_the_database: Incident | None = None
        """It cannot be kept in the database."""
        self._unsent = _Alerts()
        self._looks_unsent = 0

    def run(self) -> None:
        while not self._runtime.stopping.wait(
            self._runtime.settings.sweep_interval.total_seconds()
        ):
            try:
                self.look()
            except Exception:
                log.exception("looking for incidents failed")

    def look(self) -> None:
        db = self._runtime.db
        trouble = troubles.FULL if troubles.is_nearly_full(db) else None
        try:
            found = findings.present(self._runtime)
            with db.write() as tx:
                news = self._advance_stored(tx, found)
            self._unsent |= news
        except SQLAlchemyError as error:
            found, trouble = {}, trouble or troubles.of_error(error) or troubles.AWAY
        now, old = db.clock() if db.clock else datetime.now(UTC), self._of_the_database
        self._of_the_database = self._advance(old, trouble, now)
        self._unsent |= _news("database", old, self._of_the_database, trouble)

        self._send_unsent()
        if not (trouble or "scheduler" in found):
            self._ping()

    def _send_unsent(self) -> None:
        self._looks_unsent += 1
        if self._looks_unsent in _FIRST_TRIES or self._looks_unsent % _THEN_EVERY == 0:
            for key, alert in list(self._unsent.items()):
                if self._send and not self._send(*alert):
                    log.warning("an alert could not be sent, and is tried again")
                    break
                del self._unsent[key]
        if not self._unsent:
            self._looks_unsent = 0

    def _advance_stored(self, tx: Transaction, found: Mapping[str, Description]) -> _Alerts:
        tx.execute(select(switches.c.id).with_for_update())
        last_active.record(tx, "alerts")  # Only a write finds out that the disk is full.
        known = {
            row.key: Incident(row.meaning, Phase(row.phase), row.since)
            for row in tx.execute(select(incidents))
        }
        now, news = tx.now(), _Alerts()
        for key in sorted(known.keys() | found.keys()):
            old = known.get(key)
            if (new := self._advance(old, found.get(key), now)) is None:
                tx.execute(delete(incidents).where(incidents.c.key == key))
            elif new != old:
                tx.upsert_all(incidents, [{"key": key, **new._asdict()}])
                news |= _news(key, old, new, found.get(key))
        return news

    def _advance(
        self, old: Incident | None, seen: Description | None, now: datetime
    ) -> Incident | None:
        return phases.advance(old, seen and seen.sentence, self._runtime.settings.alert_after, now)

    def _ping(self) -> None:
        if url := self._runtime.settings.ping_url:
            import httpx2

            with suppress(httpx2.HTTPError):  # The switch itself raises the alarm for that.
                address = url.get_secret_value()
                httpx2.get(
                    address,
                    timeout=_PING_SECONDS,
                    verify=httpx2.create_ssl_context(),
                    **proxies.for_httpx(address),
                )


def _news(
    key: str, old: Incident | None, new: Incident | None, seen: Description | None
) -> _Alerts:
    if not (new and phases.is_news(old, new)):
        return {}
    if seen:
        return {key: ("Teddy needs attention", " ".join(filter(None, seen)))}
    return {key: ("Teddy: it is over", f"This is no longer so: {new.meaning}")}
