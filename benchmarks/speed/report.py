"""Figures, and the targets that they meet or miss."""

import statistics
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

Sample = Mapping[str, float]


@dataclass
class Report:
    repeats: int
    shrink: int
    missed: list[str] = field(default_factory=list)

    def size(self, full: int) -> int:
        return max(full // self.shrink, 2)

    def medians(self, sample: Callable[[], Sample]) -> dict[str, float]:
        """One sample holds all sides of a ratio, so that a slow minute slows them all."""
        samples = [sample() for _ in range(self.repeats)]
        medians = {}
        for label in samples[0]:
            values = [each[label] for each in samples]
            medians[label] = statistics.median(values)
            self.say(label, medians[label], f"of {', '.join(map(_number, values))}")
        return medians

    def at_least(self, label: str, value: float, target: float) -> None:
        self._judge(label, value, f"at least {target:g}", met=value >= target)

    def at_most(self, label: str, value: float, target: float) -> None:
        self._judge(label, value, f"at most {target:g}", met=value <= target)

    def say(self, label: str, value: float, remark: str = "") -> None:
        print(f"  {label:<58}{_number(value):>9}  {remark}", flush=True)

    def _judge(self, label: str, value: float, target: str, *, met: bool) -> None:
        self.say(label, value, f"{'met' if met else 'MISSED'}: {target}")
        if not met:
            self.missed.append(label)


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
