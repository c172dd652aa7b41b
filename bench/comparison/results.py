"""Measured figures, their targets, and their printing."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from statistics import median, quantiles
from typing import Any, Callable

Timer = Callable[[], float]


def take_turns(rounds: int, *timers: Timer) -> list[list[float]]:
    """Runs the timers in rotation, so that a drift in the machine's speed reaches all of them alike."""
    return [list(times) for times in zip(*([timer() for timer in timers] for _ in range(rounds)))]


def ratios(above: list[float], below: list[float]) -> list[float]:
    return [a / b for a, b in zip(above, below)]


@dataclass
class Figure:
    """`samples` has a value for each round. `sides` holds the series that they came from, by name."""

    title: str
    samples: list[float]
    unit: str = "x"
    at_least: float | None = None
    at_most: float | None = None
    sides: dict[str, list[float]] = field(default_factory=dict)
    sides_unit: str = "ms"

    @property
    def value(self) -> float:
        return median(self.samples)

    @property
    def spread(self) -> tuple[float, float]:
        """The quartiles, or all of the range if there are few rounds."""
        if len(self.samples) < 8:
            return min(self.samples), max(self.samples)
        low, _, high = quantiles(self.samples, method="inclusive")
        return low, high

    @property
    def target(self) -> str:
        if self.at_least is not None:
            return f">= {self.at_least:g}"
        return "" if self.at_most is None else f"<= {self.at_most:g}"

    @property
    def missed(self) -> bool:
        too_low = self.at_least is not None and self.value < self.at_least
        return too_low or (self.at_most is not None and self.value > self.at_most)

    def as_json(self) -> dict[str, Any]:
        return {**asdict(self), "value": self.value, "spread": self.spread, "missed": self.missed}


def compare(
    title: str,
    rounds: int,
    timers: dict[str, Timer],
    at_least: float | None = None,
    at_most: float | None = None,
) -> Figure:
    """The first timer's time over the second's."""
    times = take_turns(rounds, *timers.values())
    return Figure(title, ratios(*times), "x", at_least, at_most, dict(zip(timers, times)))


def typical(timer: Timer) -> Timer:
    """Beside a peer that takes seconds, one short run would be the noisy side."""
    return lambda: median(timer() for _ in range(3))


def number(value: float) -> str:
    """About three significant digits, and never an exponent."""
    size = abs(value)
    return f"{value:,.{0 if size >= 100 else 1 if size >= 10 else 2}f}"


HEADER = "| Measure | Median | Spread | Target | From |\n|---|---|---|---|---|"


def table_row(figure: Figure, judged: bool) -> str:
    """In Markdown, for docs/internals/performance.md."""
    verdict = "" if not (judged and figure.target) else " MISSED" if figure.missed else " met"
    cells = (
        figure.title,
        f"{number(figure.value)} {figure.unit}".rstrip(),
        " to ".join(map(number, figure.spread)),
        figure.target + verdict,
        ", ".join(
            f"{name} {number(median(side))} {figure.sides_unit}".rstrip()
            for name, side in figure.sides.items()
        ),
    )
    return f"| {' | '.join(cells)} |"
