"""Scene cycles a second, while lore is filed and Memory reads every source."""

from functools import partial

from benchmarks.speed import cycles

measure = partial(cycles.measure, memory=True)
