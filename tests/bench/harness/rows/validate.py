"""`validate` and kubeconform on the same folder, each with all cores."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import objects
from harness.bench import CORES, TOOLS, Bench, Figures
from harness.commands import timed
from harness.repository import as_yaml, write_repository
from harness.results import OURS, Check, Result, growth, ratio
from harness.rows.direct import TENFOLD
from harness.schemas import write_schemas

PEER = "kubeconform"


def validate(bench: Bench) -> Iterator[Result]:
    plugin: list[str | Path] = [bench.programs / "kubectl-appset", "validate", "--fail-on=warning", "-f"]
    # Each of its workers compiles the schemas that it meets first, so more workers than cores are slower.
    peer: list[str | Path] = [TOOLS / PEER, "-summary", "-strict", f"-n={len(CORES)}"]
    peer += ["-schema-location", write_schemas(bench)]

    misspelt = objects.application("faulty", objects.server_of("edge-0"))
    misspelt["spec"]["syncPolcy"] = {}
    faulty = bench.write("faulty.yaml", as_yaml(misspelt))
    for command in (plugin, peer):
        timed(bench, *command, faulty, says="syncPolcy", status=1)

    def ours(folder: Path, count: int) -> Figures:
        return timed(bench, *plugin, folder, says=f" {count} objects")

    folder, count = write_repository(bench, bench.size)
    sides = {
        OURS: partial(ours, folder, count),
        PEER: partial(timed, bench, *peer, folder, says=f"Valid: {count}, Invalid: 0, Errors: 0, Skipped: 0"),
        TENFOLD: partial(ours, *write_repository(bench, 10 * bench.size)),
    }
    figures = bench.in_turns(sides)
    checks = [
        Check("Speed, over kubeconform's, by wall time", ratio(figures, "wall_ms", PEER, OURS), at_least=5),
        Check("The same, by CPU", ratio(figures, "cpu_ms", PEER, OURS)),
        Check(f"Cores in use, of {len(CORES)}", figures[OURS]["cpu_ms"] / figures[OURS]["wall_ms"]),
        growth(figures, "cpu_ms", TENFOLD, OURS),
    ]
    yield Result(f"`validate` on {bench.size:,} manifests", figures, checks)
