"""Small, valid objects for tests to spoil."""

import objects
from objects import manifest

WAVE = "argocd.argoproj.io/sync-wave"
QUIET = "argocd.argoproj.io/ignore-resource-updates"


def config_map(namespace, annotations=None, name="settings"):
    return manifest("v1", "ConfigMap", namespace, name, annotations)


def pod_template():
    return {
        "spec": {"restartPolicy": "Never", "containers": [{"name": "main", "image": "example.com/task:1"}]}
    }


def job(namespace, annotations=None, name="task"):
    return manifest("batch/v1", "Job", namespace, name, annotations, spec={"template": pod_template()})


def cron_job(namespace, annotations=None, name="task"):
    spec = {"schedule": "0 * * * *", "jobTemplate": {"spec": {"template": pod_template()}}}
    return manifest("batch/v1", "CronJob", namespace, name, annotations, spec=spec)


def application(namespace, annotations=None, name="shop"):
    return objects.application(name, namespace, **({"annotations": annotations} if annotations else {}))


def listed(key, *values):
    return {"list": {"elements": [{key: value} for value in values]}}


def three_way_matrix(env="dev"):
    """The CRD accepts it, and Argo CD's controller then refuses it."""
    return {"matrix": {"generators": [listed("env", env), listed("region", "north"), listed("part", "web")]}}


def application_set(namespace, *generators, name="shop"):
    """A set with Go templates, in which each row's `env` gives one Application."""
    item = objects.application_set(name, namespace, listed("env", "dev", "prod"))
    spec = item["spec"]
    spec["goTemplate"] = True
    spec["generators"] = list(generators) or spec["generators"]
    spec["template"]["metadata"]["name"] = name + "-{{ .env }}"
    return item


def controlled(item):
    owner = {
        "apiVersion": "example.com/v1",
        "kind": "Operator",
        "name": "owner",
        "uid": "1",
        "controller": True,
    }
    item["metadata"]["ownerReferences"] = [owner]
    return item
