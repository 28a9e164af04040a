"""A scene's three metrics."""

from bisect import bisect_right
from collections.abc import Sequence, Set
from datetime import timedelta
from statistics import fmean

from teddy.contracts.ambient import Source
from teddy.contracts.scene import Focus, Metrics

_BURST = timedelta(minutes=30)
_DEPTHS = (20, 50, 120, 300, 700)
_HIGHEST = 5


def measure(sources: Sequence[Source], focuses: Set[Focus]) -> Metrics:
    newest = max(source.completed_at for source in sources)
    recent = sum(newest - source.completed_at <= _BURST for source in sources)
    return Metrics(
        energy=min(recent, _HIGHEST),
        depth=bisect_right(_DEPTHS, fmean(len(source.user) for source in sources)),
        variety=min(len(focuses - {Focus.GENERAL}), _HIGHEST),
    )
