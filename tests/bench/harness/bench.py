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

# One side's figures. Each name ends in its unit, as in cpu_us.
Figures = dict[str, float]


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

    def in_turns(self, sides: Mapping[str, Callable[[], Figures]], most: int = 0) -> dict[str, Figures]:
        """Each side's medians. The sides take turns, so that a busy moment falls on all alike."""
        names = list(sides)
        samples: dict[str, list[Figures]] = {name: [] for name in names}
        for number in range(min(self.rounds, most or self.rounds)):
            for name in reversed(names) if number % 2 else names:
                samples[name].append(sides[name]())
        return {name: medians(rounds) for name, rounds in samples.items()}


def medians(rounds: list[Figures]) -> Figures:
    return {key: statistics.median(each[key] for each in rounds) for key in rounds[0]}


def compact(value: Json) -> str:
    return json.dumps(value, separators=(",", ":"))
