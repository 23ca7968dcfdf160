"""churn on a real API server: record a noisy object, apply the suggestion, and record again."""

import base64
import json
import subprocess

from objects import ARGO, application


def test_the_suggestion_quietens_a_noisy_object(cluster, programs, appset, instance, namespace, tmp_path):
    cluster.create(f"{ARGO}/namespaces/{instance}/applications", application("web", instance))
    tracking = {"argocd.argoproj.io/tracking-id": f"web:/ConfigMap:{namespace}/beat"}
    metadata = {"name": "beat", "namespace": namespace, "annotations": tracking}
    cluster.apply({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"mode": "on"}})
    core = f"/api/v1/namespaces/{namespace}"
    cluster.create(f"{core}/secrets", {"metadata": {"name": "key"}, "stringData": {"key": "hunter2"}})
    recording = tmp_path / "churn.jsonl"

    def record(run):
        flags = ["-n", namespace, "--argocd-namespace", instance, "--record", recording, "--duration", "2s"]
        command = [programs / "kubectl-appset", "churn", *flags, "-o", "json"]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, env=cluster.env, stdout=pipe, stderr=pipe, text=True) as churn:
            assert "watching" in churn.stderr.readline()
            for beat in range(5):
                cluster.request("PATCH", f"{core}/configmaps/beat", {"data": {"at": f"{run}-{beat}"}})
            return json.loads(churn.stdout.read())

    before = record("first")
    assert before["by_application"]["web"]["comparisons"] == 5
    assert list(before["by_field"]) == ["ConfigMap .data.at"]
    assert base64.b64encode(b"hunter2").decode() not in recording.read_text()
    replayed = json.loads(appset("churn", "--replay", recording, "-o", "json").stdout)
    assert replayed["by_object"] == before["by_object"]

    [suggestion] = before["suggestions"]
    [patch] = suggestion["patches"]
    assert suggestion["saves"] == 5
    (tmp_path / "patch.json").write_text(json.dumps(patch["patch"]))
    tried = appset("churn", "--replay", recording, "--with", tmp_path / "patch.json")
    assert "5 ignored: 0 refreshes" in tried.stdout

    subprocess.run(["sh", "-c", patch["command"]], env=cluster.env, check=True)
    after = record("second")
    assert (after["ignored"], after["refreshes"]) == (5, 0)


def test_the_webhook_judges_argocd_cm(cluster, webhook, instance):
    def write(rule):
        patch = json.dumps({"data": {"resource.customizations.ignoreResourceUpdates.all": rule}})
        return cluster.kubectl("patch", "-n", instance, "cm/argocd-cm", "-p", patch, check=False)

    warned = write("jqPathExpressions: [.metadata.labels.example.com/scaled-at]")
    assert warned.returncode == 0
    assert "settings-jq-path" in warned.stderr
    denied = write("jsonPointers: [/status")
    assert denied.returncode == 1
    assert "customization" in denied.stderr
