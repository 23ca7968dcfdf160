"""A repository of manifests: a folder for each team, a YAML file for each object."""

import json
import shutil
from pathlib import Path

import yaml

from harness import objects, reviews
from harness.bench import Bench, compact
from lab import Json

_MARK = "abcabc"


def _team() -> list[Json]:
    """Nineteen manifests. The team's cluster is the twentieth."""
    name = f"team-{_MARK}"
    server = objects.server_of(name)
    template = {
        "metadata": {"name": name + "-{{ .stage }}", "labels": {"stage": "{{ .stage }}"}},
        "spec": objects.application_spec(server, "services/shop/{{ .stage }}", "{{ .stage }}"),
    }
    stages = {"list": {"elements": [{"stage": f"stage-{number}"} for number in range(10)]}}
    made = [objects.application_set(name, stages, template)]
    made += [objects.application(f"{name}-app-{number}", server) for number in range(9)]
    for part in (f"{name}-{each}" for each in ("cart", "search", "web")):
        metadata = {"namespace": "shop", "annotations": {objects.ARGO + "sync-wave": "1"}}
        service = {"selector": {"app.kubernetes.io/name": part}, "ports": [{"port": 80, "targetPort": 8080}]}
        data = {f"SETTING_{number}": f"value-{number}" for number in range(8)}
        made.append(objects.deployment(part))
        made.append(objects.make("v1", "Service", part, metadata, spec=service))
        made.append(objects.make("v1", "ConfigMap", part, metadata, data=data))
    return made


def as_yaml(written: Json) -> str:
    # A copy through JSON shares no parts, so the YAML has no aliases.
    return str(yaml.dump(json.loads(compact(written)), Dumper=yaml.CSafeDumper, sort_keys=False))


def write_repository(bench: Bench, size: int) -> tuple[Path, int]:
    """Gives the folder and the number of manifests: `size`, and the few that set up Argo CD."""
    root = bench.folder / f"manifests-{size}"
    shutil.rmtree(root, ignore_errors=True)
    texts, common = [as_yaml(written) for written in _team()], reviews.world()
    bench.write(f"{root.name}/argocd.yaml", "---\n".join(map(as_yaml, common)))
    for number in (f"{each:06}" for each in range(size // (len(texts) + 1))):
        folder = root / f"team-{number}"
        folder.mkdir()
        (folder / "cluster.yaml").write_text(as_yaml(objects.cluster_secret(folder.name)))
        for index, text in enumerate(texts):
            (folder / f"{index:02}.yaml").write_text(text.replace(_MARK, number))
    return root, size + len(common)
