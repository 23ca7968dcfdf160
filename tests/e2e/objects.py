"""Small objects for the end-to-end tests."""

ARGO = "/apis/argoproj.io/v1alpha1"


def manifest(api_version, kind, namespace, name, annotations=None, **fields):
    metadata = {"name": name, "namespace": namespace, **({"annotations": annotations} if annotations else {})}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def application_spec(name, **destination):
    return {
        "project": "default",
        "source": {"repoURL": "https://git.example.com/apps.git", "path": name, "targetRevision": "v1"},
        "destination": {"namespace": "apps", **(destination or {"server": "https://kubernetes.default.svc"})},
    }


def application(name, namespace, **metadata):
    item = manifest("argoproj.io/v1alpha1", "Application", namespace, name, spec=application_spec(name))
    item["metadata"] |= metadata
    return item


def application_set(name, namespace, generator, **destination):
    """Each row's `name` gives one Application."""
    template = {"metadata": {"name": name + "-{{name}}"}, "spec": application_spec(name, **destination)}
    spec = {"generators": [generator], "template": template}
    return manifest("argoproj.io/v1alpha1", "ApplicationSet", namespace, name, spec=spec)


def cluster_secret(name, namespace, **labels):
    return {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {
            "name": name,
            "namespace": namespace,
            "labels": {"argocd.argoproj.io/secret-type": "cluster", **labels},
        },
        "stringData": {
            "name": name,
            "server": f"https://{name}.example.com",
            "config": '{"bearerToken": "hush"}',
        },
    }


def grant(cluster, name, user, rules, namespace=None):
    """Gives a user the rights of `rules` in a namespace or everywhere. Returns the binding's path."""
    base = "/apis/rbac.authorization.k8s.io/v1" + (f"/namespaces/{namespace}" if namespace else "")
    kind = "Role" if namespace else "ClusterRole"
    cluster.create(f"{base}/{kind.lower()}s", {"metadata": {"name": name}, "rules": rules})
    binding = {
        "metadata": {"name": name},
        "roleRef": {"kind": kind, "name": name},
        "subjects": [{"kind": "User", "name": user}],
    }
    cluster.create(f"{base}/{kind.lower()}bindings", binding)
    return f"{base}/{kind.lower()}bindings/{name}"


def reading(group, *resources):
    return {"apiGroups": [group], "resources": resources, "verbs": ["get", "list", "watch"]}
