"""Which part of Teddy is the cause when work stands still."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from teddy.contracts.runs import Downtime
from teddy.contracts.status import Outage, ServiceHealth
from teddy.runs.rules.descriptions import DOWNTIMES

_TAKEN_UP_WITHIN = timedelta(seconds=15)
_RESTART = "Start Teddy again. If this lasts, run `teddy doctor`."
_WITHOUT = {
    "scheduler": "nothing starts at its time",
    "proposal": "no scene, entry or message is written",
    "heartbeat": "no new scene or entry is saved",
    "delivery": "no message is sent",
    "status": "the history is not kept up",
    "intake": "your agent's new conversations are not read",
}


def of_services(
    services: Sequence[ServiceHealth], untaken_since: datetime | None, now: datetime
) -> Iterator[Outage]:
    """`untaken_since` is since when a run has been queued that nothing keeps from starting."""
    silent = {each.service: each.swept_at for each in services if not each.healthy}
    if "scheduler" in silent:  # It sets off every sweep, so the others' silence says nothing.
        silent = {"scheduler": silent["scheduler"]}
    elif untaken_since and now - untaken_since > _TAKEN_UP_WITHIN:
        (proposal,) = (each for each in services if each.service == "proposal")
        if proposal.swept_at and proposal.swept_at <= untaken_since:
            silent.setdefault("proposal", untaken_since)
    for service, since in silent.items():
        state = "is not working" if since else "has not started yet"
        meaning = f"Teddy's {service} service {state}, so {_WITHOUT[service]}."
        advice = _RESTART if since else "If this lasts, run `teddy doctor`."
        yield Outage(part=service, since=since, meaning=meaning, advice=advice)


def of_model(since: datetime, cause: Downtime) -> Outage:
    meaning, advice = DOWNTIMES[cause]
    return Outage(
        part="model", since=since, meaning=meaning, advice=f"{advice} Teddy keeps trying."
    )
