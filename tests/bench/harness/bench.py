"""What every row is given: the programs, a folder to work in, and how long to measure."""

import json
import os
import statistics
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from guard import ROOT
from lab import Authority, Json, KeyPair

TOOLS = ROOT / "build/tools/bench"
POLICIES = ROOT / "tests/bench/policies"
CORES = sorted(os.sched_getaffinity(0))
SLICES = 5

# One side's figures. Each name ends in its unit, as in cpu_us.
Figures = dict[str, float]
Sides = Mapping[str, Callable[[], Figures]]


class WrongAnswerError(Exception):
    """A side did not do the work that was to be measured."""


class SkippedError(Exception):
    """A row lacks something that this machine cannot supply."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise WrongAnswerError(otherwise)


@dataclass(eq=False)
class Bench:
    programs: Path
    folder: Path
    rounds: int
    seconds: float
    soak_seconds: float
    size: int
    cleanup: ExitStack

    @cached_property
    def authority(self) -> Authority:
        return Authority(self.folder / "tls")

    @cached_property
    def identity(self) -> KeyPair:
        return self.authority.serving("tls")

    def write(self, name: str, content: Json | str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else compact(content))
        return path

    def in_turns(self, sides: Sides, most: int = 0) -> dict[str, Figures]:
        """Each side's medians."""
        samples = _take_turns(sides, min(self.rounds, most or self.rounds))
        return {name: medians(turns) for name, turns in samples.items()}

    def in_slices(self, sides: Sides) -> dict[str, Figures]:
        """Each side's means, for sides that take `slice_seconds` at a time.

        A shared core changes between a fast and a slow pace. A median lands on either, while means of
        many short turns hold both in the same proportion.
        """
        samples = _take_turns(sides, self.rounds * SLICES)
        return {name: means(turns) for name, turns in samples.items()}

    @property
    def slice_seconds(self) -> float:
        return self.seconds / SLICES


def _take_turns(sides: Sides, rounds: int) -> dict[str, list[Figures]]:
    """The sides take turns, so that a busy moment falls on all alike."""
    names = list(sides)
    samples: dict[str, list[Figures]] = {name: [] for name in names}
    for number in range(rounds):
        for name in reversed(names) if number % 2 else names:
            samples[name].append(sides[name]())
    return samples


def medians(rounds: list[Figures]) -> Figures:
    return {key: statistics.median(each[key] for each in rounds) for key in rounds[0]}


def means(rounds: list[Figures]) -> Figures:
    return {key: statistics.fmean(each[key] for each in rounds) for key in rounds[0]}


def compact(value: Json) -> str:
    return json.dumps(value, separators=(",", ":"))
