"""Figures, held against their targets."""

from dataclasses import dataclass, field

from harness.bench import Figures
from lab import Json

OURS = "AppSet Guard"

# What this benchmark takes "linear" and "no slower" to mean, on a machine with caches and noise.
MOST_FOR_TENFOLD = 13
MOST_FOR_SAME = 1.25


@dataclass(frozen=True)
class Check:
    """A ratio or a figure. With no bound, it is only reported."""

    what: str
    value: float
    at_least: float | None = None
    at_most: float | None = None

    def as_json(self) -> Json:
        target, met = None, None
        if self.at_least is not None:
            target, met = f"at least {self.at_least:.3g}", self.value >= self.at_least
        if self.at_most is not None:
            target, met = f"at most {self.at_most:.3g}", self.value <= self.at_most
        return {"what": self.what, "value": self.value, "target": target, "met": met}


@dataclass(frozen=True)
class Result:
    work: str
    figures: dict[str, Figures]
    checks: list[Check] = field(default_factory=list)

    def as_json(self) -> Json:
        return {
            "work": self.work,
            "figures": self.figures,
            "checks": [each.as_json() for each in self.checks],
        }


def ratio(figures: dict[str, Figures], figure: str, side: str, other: str) -> float:
    return figures[side][figure] / figures[other][figure]


def growth(figures: dict[str, Figures], figure: str, large: str, small: str, what: str = "CPU") -> Check:
    value = ratio(figures, figure, large, small)
    return Check(f"{what} at ten times the size, as a multiple", value, at_most=MOST_FOR_TENFOLD)
