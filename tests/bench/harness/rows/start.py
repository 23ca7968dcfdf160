"""The time that the plugin takes to start and end."""

import shutil
from collections.abc import Iterator

from harness.bench import Bench, Figures, medians
from harness.commands import timed
from harness.results import OURS, Check, Result, ratio

RUNS_A_TURN = 10


def start(bench: Bench) -> Iterator[Result]:
    def turn(*command: str) -> Figures:
        return medians([timed(bench, *command) for _ in range(RUNS_A_TURN)])

    plugin, kubectl = str(bench.programs / "kubectl-appset"), shutil.which("kubectl") or "kubectl"
    figures = bench.in_turns(
        {
            OURS: lambda: turn(plugin, "--version"),
            "kubectl": lambda: turn(kubectl, "version", "--client"),
        }
    )
    check = Check(
        "Wall time, over `kubectl version --client`", ratio(figures, "wall_ms", OURS, "kubectl"), at_most=0.1
    )
    yield Result("Plugin start", figures, [check])
