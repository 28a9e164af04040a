"""What is wrong now. Profiles with the same trouble are one incident, however many they are."""

from collections import defaultdict
from collections.abc import Iterable

from teddy.contracts.runs import Category, Reason
from teddy.contracts.status import Description, Fleet
from teddy.operations import status
from teddy.profiles import profiles
from teddy.runs import spending
from teddy.runs.rules import descriptions
from teddy.runtime import Runtime

_NAMED = 3
_LOOKED_AT = 200


def present(runtime: Runtime) -> dict[str, Description]:
    fleet = status.fleet(runtime)
    found = {each.part: Description(each.meaning, each.advice) for each in fleet.outages}
    alike = defaultdict(list)
    for each in fleet.attention:
        alike[str(each.reason)].append(each)
    for reason, (first, *others) in alike.items():
        whose = _listed(each.profile for each in (first, *others))
        found[reason] = Description(f"{first.meaning} ({whose})", first.advice)
    if without_tokens := _without_tokens(runtime, fleet):
        sentence, advice = descriptions.of(Reason.BUDGET_SPENT)
        found[Reason.BUDGET_SPENT] = Description(f"{sentence} ({_listed(without_tokens)})", advice)
    return found


def _without_tokens(runtime: Runtime, fleet: Fleet) -> list[str]:
    """Those whose runs a budget has stopped, and whom it still stops."""
    if not any(each.reason is Reason.BUDGET_SPENT for each in fleet.reasons):
        return []
    runs = status.counted_runs(runtime, Category.SUPPRESSED, None, Reason.BUDGET_SPENT, _LOOKED_AT)
    with runtime.db.read() as tx:
        stopped = (profiles.get(tx, name) for name in dict(runs))
        return [
            each.name
            for each in stopped
            if spending.spent_until(tx, runtime.settings, each, fleet.now)
        ]


def _listed(names: Iterable[str]) -> str:
    listed = sorted(set(names))
    more = " and more" if listed[_NAMED:] else ""
    return f"{'profiles' if listed[1:] else 'profile'} {', '.join(listed[:_NAMED])}{more}"
