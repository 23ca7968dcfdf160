"""Small, valid objects for tests to spoil."""

WAVE = "argocd.argoproj.io/sync-wave"
QUIET = "argocd.argoproj.io/ignore-resource-updates"


def manifest(api_version, kind, namespace, name, annotations=None, **fields):
    metadata = {"name": name, "namespace": namespace, **({"annotations": annotations} if annotations else {})}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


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


def application_spec():
    return {
        "project": "default",
        "source": {"repoURL": "https://git.example.com/shop.git", "targetRevision": "main", "path": "deploy"},
        "destination": {"server": "https://kubernetes.default.svc", "namespace": "shop"},
    }


def application(namespace, annotations=None, name="shop"):
    return manifest(
        "argoproj.io/v1alpha1", "Application", namespace, name, annotations, spec=application_spec()
    )


def listed(key, *values):
    return {"list": {"elements": [{key: value} for value in values]}}


def three_way_matrix(env="dev"):
    """The CRD accepts it, and Argo CD's controller then refuses it."""
    return {"matrix": {"generators": [listed("env", env), listed("region", "north"), listed("part", "web")]}}


def application_set(namespace, *generators, name="shop"):
    spec = {
        "goTemplate": True,
        "generators": list(generators) or [listed("env", "dev", "prod")],
        "template": {"metadata": {"name": name + "-{{ .env }}"}, "spec": application_spec()},
    }
    return manifest("argoproj.io/v1alpha1", "ApplicationSet", namespace, name, spec=spec)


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
