"""JSON schemas for kubeconform, like the standalone and strict ones that its makers publish."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from harness.bench import Bench, SkippedError
from lab import Cluster, Json
from lab.cluster import ARGOCD_CRDS

BUILT_IN = {"api/v1": ("core", ["ConfigMap", "Secret", "Service"]), "apis/apps/v1": ("apps", ["Deployment"])}


def write_schemas(bench: Bench) -> str:
    """Gives the value of -schema-location."""
    for kind, schema in [*_argo_schemas(), *_built_in_schemas()]:
        bench.write(f"schemas/{kind.lower()}.json", schema)
    return f"{bench.folder}/schemas/{{{{ .ResourceKind }}}}.json"


def _argo_schemas() -> Iterator[tuple[str, Json]]:
    folder = Path(os.environ.get("APPSET_CRDS") or ARGOCD_CRDS)
    if not folder.is_dir():
        raise SkippedError("kubeconform needs Argo CD's CRDs; name their folder in APPSET_CRDS")
    for path in folder.glob("app*.yaml"):
        spec = yaml.load(path.read_text(), yaml.CSafeLoader)["spec"]
        yield spec["names"]["kind"], _standalone(spec["versions"][0]["schema"]["openAPIV3Schema"], {})


def _built_in_schemas() -> Iterator[tuple[str, Json]]:
    with Cluster() as cluster:
        for path, (group, kinds) in BUILT_IN.items():
            named = cluster.request("GET", f"/openapi/v3/{path}")[1]["components"]["schemas"]
            for kind in kinds:
                yield kind, _standalone(named[f"io.k8s.api.{group}.v1.{kind}"], named)


def _standalone(schema: Any, named: Json) -> Any:
    """With references written out and unknown fields forbidden. Descriptions would only slow the loading."""
    if isinstance(schema, list):
        return [_standalone(item, named) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if len(schema.get("allOf", [])) == 1:
        return _standalone(schema["allOf"][0], named)
    if "$ref" in schema:
        return _standalone(named[schema["$ref"].rpartition("/")[2]], named)
    result = {
        key: _standalone(each, named)
        for key, each in schema.items()
        if key not in ("description", "properties")
    }
    if "properties" in schema:
        result["properties"] = {key: _standalone(each, named) for key, each in schema["properties"].items()}
        result.setdefault("additionalProperties", False)
    return result
