"""validate against a real API server."""

import json

import objects


def test_validate_builds_a_clusters_applications_if_it_is_told_where_their_sources_are(
    cluster, appset, instance, tmp_path
):
    url = "https://git.example.com/deploy.git"
    path = f"/apis/argoproj.io/v1alpha1/namespaces/{instance}/applications"
    for name in ("shop", "gone"):
        item = objects.application(name, instance)
        item["spec"]["source"] = {"repoURL": url, "path": name}
        assert cluster.request("POST", path, item)[0] == 201
    metadata = {"name": "settings", "annotations": {"argocd.argoproj.io/sync-wave": "first"}}
    file = tmp_path / "shop/settings.json"
    file.parent.mkdir()
    file.write_text(json.dumps({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata}))

    def findings(*flags):
        done = appset("validate", "-n", instance, "-o", "json", *flags)
        return [
            (each["rule"], each["object"]["name"], each["file"])
            for each in json.loads(done.stdout)["findings"]
        ]

    built = [("missing-path", "gone", ""), ("sync-wave", "settings", str(file))]
    assert sorted(findings("--repo", f"{url}={tmp_path}")) == sorted(findings() + built)
