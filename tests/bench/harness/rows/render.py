"""Rendering one large set: clusters by ten list elements."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import objects
from harness.bench import TOOLS, Bench, Figures, compact, require
from harness.results import OURS, Check, Result, growth, ratio
from harness.rows.direct import TENFOLD
from lab import Json, run

BASELINE = "Go baseline"
ELEMENTS = [{"app": f"app-{number}", "team": f"Team-{number % 3}"} for number in range(10)]
PATCH = "metadata: {annotations: {example.com/owner: '{{ .team }}-{{ .name }}'}}"


def _template(team: str = "{{ .team | lower }}") -> Json:
    return {
        "metadata": {
            "name": "{{ .app }}-{{ .name }}",
            "labels": {"app": "{{ .app }}", "team": team, "env": "{{ .metadata.labels.env }}"},
        },
        "spec": objects.application_spec("{{ .server }}", "services/{{ .app }}", "{{ .app }}"),
    }


def _set(template: Json, **spec: object) -> Json:
    generators = [
        {"clusters": {"selector": {"matchLabels": {"env": "production"}}}},
        {"list": {"elements": ELEMENTS}},
    ]
    made = objects.application_set("fleet", {"matrix": {"generators": generators}}, template)
    made["spec"].update(spec)
    return made


def _cluster_names(applications: int) -> list[str]:
    return [f"cluster-{number:06}" for number in range(applications // len(ELEMENTS))]


def _clusters(bench: Bench, applications: int) -> Path:
    items = [objects.cluster_secret(name) for name in _cluster_names(applications)]
    return bench.write(
        f"render/clusters-{len(items)}.json", {"apiVersion": "v1", "kind": "List", "items": items}
    )


def _baseline_input(bench: Bench) -> Path:
    """The baseline is given its rows, while our time includes making them."""
    metadata = {"labels": {"env": "production"}}
    rows = [
        {"name": name, "server": objects.server_of(name), "metadata": metadata, **element}
        for name in _cluster_names(bench.size)
        for element in ELEMENTS
    ]
    return bench.write("render/baseline-input.json", {"template": _template(), "rows": rows})


def _self_timed(applications: int, *command: Path) -> Figures:
    timing = json.loads(run(*command).stdout)
    require(timing["applications"] == applications, f"{command} made {timing['applications']} Applications")
    return {"cpu_ms": timing["cpu"] * 1e3, "wall_ms": timing["wall"] * 1e3}


def _require_same(bench: Bench, manifests: list[Path], baseline_output: Path) -> None:
    files = [word for path in manifests for word in ("-f", str(path))]
    ours = json.loads(run(bench.programs / "kubectl-appset", "render", "-o", "json", *files).stdout)["items"]
    theirs = json.loads(baseline_output.read_text())
    for one, other in zip(ours, theirs, strict=True):
        whole = objects.make(objects.ARGO_VERSION, "Application", "", other["metadata"], spec=other["spec"])
        require(one == whole, f"the two sides differ: {one} and {whole}")


def render(bench: Bench) -> Iterator[Result]:
    timer, size, clusters = bench.programs / "render_timer", bench.size, _clusters(bench, bench.size)
    usual = bench.write("render/set.json", _set(_template()))
    undotted = json.loads(compact(_template("{{ .team }}")).replace("{{ .", "{{ "))
    plain = bench.write("render/set-plain.json", _set(undotted, goTemplate=False, goTemplateOptions=[]))
    patched = bench.write("render/set-patched.json", _set(_template(), templatePatch=PATCH))
    output = bench.folder / "render/baseline-output.json"
    sides = {
        OURS: partial(_self_timed, size, timer, usual, clusters),
        BASELINE: partial(_self_timed, size, TOOLS / "template-baseline", _baseline_input(bench), output),
        TENFOLD: partial(_self_timed, 10 * size, timer, usual, _clusters(bench, 10 * size)),
        "without `goTemplate`": partial(_self_timed, size, timer, plain, clusters),
        "with a `templatePatch`": partial(_self_timed, size, timer, patched, clusters),
    }
    figures = bench.in_turns(sides, most=3)
    _require_same(bench, [usual, clusters], output)
    checks = [
        Check("Speed, over the Go baseline's, by CPU", ratio(figures, "cpu_ms", BASELINE, OURS), at_least=20),
        Check("The same, by wall time", ratio(figures, "wall_ms", BASELINE, OURS), at_least=20),
        growth(figures, "cpu_ms", TENFOLD, OURS),
    ]
    yield Result(f"Render {size:,} Applications", figures, checks)
