"""What a profile has used of the chat model."""

from teddy.contracts.spending import Spending
from teddy.profiles import profiles
from teddy.runs import spending
from teddy.runtime import Runtime

DAYS = 14


def show(runtime: Runtime, name: str, days: int = DAYS) -> Spending:
    with runtime.db.read() as tx:
        profile = profiles.get(tx, name)
        used = spending.by_day(tx, profile, days, tx.now())
    return Spending(items=used, daily_tokens=spending.budget_of(runtime.settings, profile))
