"""The plugin reaches a real API server in each of the ways that kubectl does."""

import base64
import json
import socket
import subprocess

import pytest

from lab import Authority, run
from objects import ARGO, application, application_set, cluster_secret, grant, reading
from relay import Relay
from samples import WAVE, cron_job

# An instance of the tests holds two ConfigMaps and a project.
INSTANCE_OBJECTS = 3

PLACEMENT_CRD = """
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: placements.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Placement, plural: placements}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
"""


@pytest.fixture(scope="module")
def home(cluster):
    return cluster.create_instance("cluster-access")


@pytest.fixture
def validate(cluster, programs, home, tmp_path):
    """Runs `validate` with a kubeconfig of the given user and cluster fields."""

    def invoke(user=None, *flags, env=None, **fields):
        config = json.loads(cluster.kubeconfig.read_text())
        config["users"][0]["user"] = {"token": cluster.admin_token} if user is None else user
        config["clusters"][0]["cluster"].update(
            {key.replace("_", "-"): value for key, value in fields.items()}
        )
        config["contexts"][0]["context"]["namespace"] = home
        (tmp_path / "config").write_text(json.dumps(config))
        environment = {**cluster.env, "KUBECONFIG": str(tmp_path / "config"), **(env or {})}
        return run(
            programs / "kubectl-appset", "validate", "-o", "json", *flags, env=environment, check=False
        )

    return invoke


def seen(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["objects"]


def refusal(done):
    assert (done.returncode, done.stdout) == (2, "")
    return done.stderr


def encoded(path):
    return base64.b64encode(path.read_bytes()).decode()


def exec_user(folder, script):
    (folder / "login").write_text(f"#!/bin/sh\ncd {folder}\n{script}\n")
    (folder / "login").chmod(0o755)
    plugin = {"apiVersion": "client.authentication.k8s.io/v1", "command": "./login", "args": ["an argument"]}
    return {"exec": {**plugin, "env": [{"name": "GIVEN", "value": "a value"}], "provideClusterInfo": True}}


def credential(**status):
    return json.dumps(
        {"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": status}
    )


def test_tokens(cluster, validate, tmp_path):
    (tmp_path / "token").write_text(cluster.admin_token + "\n")
    assert seen(validate()) == INSTANCE_OBJECTS
    assert seen(validate({"tokenFile": "token"})) == INSTANCE_OBJECTS
    assert seen(validate({"token": "wrong"}, "--token", cluster.admin_token)) == INSTANCE_OBJECTS


def test_client_certificates(cluster, validate):
    pair = cluster.authority.client("alice", "system:masters")
    assert seen(validate({"client-certificate": str(pair.certificate), "client-key": str(pair.key)}))
    data = {"client-certificate-data": encoded(pair.certificate), "client-key-data": encoded(pair.key)}
    authority = encoded(cluster.authority.certificate)
    assert seen(validate(data, certificate_authority=None, certificate_authority_data=authority))
    other = cluster.authority.client("bob")
    assert "does not belong" in refusal(validate(data, "--client-key", other.key))


def test_exec_plugin_runs_once_and_again_when_refused(cluster, validate, tmp_path):
    (tmp_path / "answer").write_text(credential(token="revoked"))
    (tmp_path / "next").write_text(credential(token=cluster.admin_token))
    script = 'echo "$1, $GIVEN, $KUBERNETES_EXEC_INFO" >> calls; cat answer; cp next answer'
    assert seen(validate(exec_user(tmp_path, script)))
    first, _ = (tmp_path / "calls").read_text().splitlines()
    assert first.startswith("an argument, a value, ")
    assert json.loads(first.split(", ", 2)[2])["spec"]["cluster"]["server"] == cluster.server


def test_exec_plugin_gives_a_certificate(cluster, validate, tmp_path):
    pair = cluster.authority.client("carol", "system:masters")
    answer = credential(
        clientCertificateData=pair.certificate.read_text(), clientKeyData=pair.key.read_text()
    )
    (tmp_path / "answer").write_text(answer)
    assert seen(validate(exec_user(tmp_path, "cat answer")))


def test_exec_plugin_failures(validate, tmp_path):
    user = exec_user(tmp_path, "echo please log in >&2; exit 7")
    words = refusal(validate(user))
    assert "please log in" in words
    assert "exit status 7" in words
    user["exec"].update(command="no-such-login", installHint="Get it from your vendor.")
    assert "Get it from your vendor." in refusal(validate(user))


def test_kubeconfig_lists_and_contexts(cluster, appset, home, tmp_path):
    contexts = [{"name": "mine", "context": {"cluster": "lab", "user": "admin", "namespace": home}}]
    (tmp_path / "mine").write_text(json.dumps({"current-context": "mine", "contexts": contexts}))
    env = {"KUBECONFIG": f"{tmp_path}/absent:{tmp_path}/mine:{cluster.kubeconfig}"}
    assert seen(appset("validate", "-o", "json", env=env)) == INSTANCE_OBJECTS
    assert 'did you mean "mine"' in refusal(appset("validate", "--context", "mien", env=env))
    assert "absent" in refusal(appset("validate", "--kubeconfig", tmp_path / "absent"))


def test_in_a_pod(cluster, programs, instance, tmp_path):
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode != 0:
        pytest.skip("cannot make a mount namespace")
    (tmp_path / "token").write_text(cluster.token_for(instance, "pod"))
    (tmp_path / "namespace").write_text(instance)
    (tmp_path / "ca.crt").write_bytes(cluster.authority.certificate.read_bytes())
    grant(cluster, "pod", f"system:serviceaccount:{instance}:pod", [reading("*", "*")], instance)
    folder = "/var/run/secrets/kubernetes.io"
    script = f'mount -t tmpfs none /var/run && mkdir -p {folder} && ln -s "$0" {folder}/serviceaccount'
    script += ' && exec "$@"'
    pod = {"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": str(cluster.port)}
    command = (
        "unshare",
        "-rm",
        "sh",
        "-c",
        script,
        tmp_path,
        programs / "kubectl-appset",
        "validate",
        "-o",
        "json",
    )
    done = run(*command, env={"PATH": cluster.env["PATH"], "HOME": str(tmp_path), **pod}, check=False)
    assert seen(done) == INSTANCE_OBJECTS + 3, "the account, its Role and its RoleBinding"


def test_the_server_must_prove_itself(validate, tmp_path):
    stranger = str(Authority(tmp_path / "stranger").certificate)
    assert "certificate is not trusted" in refusal(validate(certificate_authority=stranger))
    assert "hostname mismatch" in refusal(validate(tls_server_name="other.invalid"))
    assert seen(validate(None, "--insecure-skip-tls-verify", certificate_authority=stranger))


@pytest.mark.parametrize("scheme", ["http", "https", "socks5"])
def test_proxies(cluster, validate, scheme):
    pair = cluster.authority.serving("proxy") if scheme == "https" else None
    with Relay(cluster, "me:p@ss", pair) as relay:
        assert seen(validate(proxy_url=f"{scheme}://me:p%40ss@{relay.address}"))
        assert relay.asked_for == [f"127.0.0.1:{cluster.port}"], "one connection serves every call"
        words = refusal(validate(proxy_url=f"{scheme}://me:hush@{relay.address}"))
    assert "the proxy refused" in words
    assert "hush" not in words


def test_proxy_from_the_environment(cluster, validate):
    with Relay(cluster) as relay:
        env = {"HTTPS_PROXY": relay.address}
        assert seen(validate(env=env, server="https://api.invalid:6443", tls_server_name="localhost"))
        assert seen(validate(env=env))
        assert relay.asked_for == ["api.invalid:6443"], "loopback goes direct"


def test_words_for_each_failure(validate, home):
    words = refusal(validate({"token": "hush"}))
    assert 'does not accept the credentials of the kubeconfig\'s user "admin" (401)' in words
    assert "hush" not in words
    words = refusal(validate(None, "--as", "nobody"))
    assert 'User "nobody" cannot list resource "applicationsets"' in words
    assert f'in the namespace "{home}"' in words
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        server = f"https://127.0.0.1:{silent.getsockname()[1]}"
        assert f"no answer from {server}: connection refused" in refusal(validate(server=server))
        silent.listen()
        assert "timed out" in refusal(validate(None, "--request-timeout", "200ms", server=server))


def test_impersonating_a_group(validate):
    assert seen(validate(None, "--as", "nobody", "--as-group", "a", "--as-group", "system:masters"))


def test_what_is_forbidden_is_said(cluster, appset, instance):
    cluster.apply(application("one", instance), cluster_secret("east", instance))
    grant(cluster, "tenant", "tenant", [reading("argoproj.io", "*")], instance)
    done = appset("validate", "-o", "json", "-n", instance, "--as", "tenant")
    assert seen(done) == 2
    assert f'ApplicationSets are unknown outside "{instance}"' in done.stderr
    assert "cluster and repository Secrets are unknown: you may not list them" in done.stderr
    assert json.loads(done.stdout)["unread"]


def test_long_lists_come_whole(cluster, appset, namespace):
    # More than a page, and large enough to be compressed.
    for number in range(510):
        body = {"metadata": {"name": f"map-{number}"}, "data": {"text": "x" * 300}}
        cluster.create(f"/api/v1/namespaces/{namespace}/configmaps", body)
    cluster.create(f"{ARGO}/namespaces/{namespace}/applications", application("one", namespace))
    assert json.loads(appset("validate", "-o", "json", "-n", namespace).stdout)["objects"] == 511
    assert json.loads(appset("validate", "-o", "json", "-A").stdout)["objects"] > 511
    assert cluster.request("DELETE", f"/api/v1/namespaces/{namespace}/configmaps")[0] == 200


def test_files_alone_contact_no_cluster(cluster, validate, tmp_path):
    (tmp_path / "app.json").write_text(json.dumps(application("one", "argocd")))
    with Relay(cluster) as relay:
        assert seen(validate(None, "-f", tmp_path / "app.json", proxy_url=f"http://{relay.address}")) == 1
        assert not relay.asked_for
        assert (
            seen(validate(None, "-f", tmp_path / "app.json", "--live", proxy_url=f"http://{relay.address}"))
            == 1
        )
        assert relay.asked_for


def rendered(done):
    return [item["metadata"]["name"] for item in json.loads(done.stdout)["items"]]


def test_render_takes_clusters_from_the_cluster(cluster, appset, instance):
    fleet = application_set("fleet", instance, {"clusters": {"selector": {"matchLabels": {"env": "prod"}}}})
    cluster.apply(
        fleet, cluster_secret("east", instance, env="prod"), cluster_secret("west", instance, env="prod")
    )
    assert rendered(appset("render", "-o", "json", "-n", instance)) == ["fleet-east", "fleet-west"]

    files = json.dumps(fleet) + json.dumps(cluster_secret("west", instance, env="test"))
    assert rendered(appset("render", "-o", "json", "-f", "-", "--live", stdin=files)) == ["fleet-east"]

    grant(cluster, "sets", "reader", [reading("argoproj.io", "*")], instance)
    assert appset("render", "-n", instance, "--as", "reader").returncode == 3, "unknown, and not empty"
    assert "not allowed (403)" in refusal(appset("render", "-n", "default", "--as", "reader"))


def test_render_follows_a_cluster_decision(cluster, appset, instance):
    cluster.apply(PLACEMENT_CRD)
    cluster.kubectl("wait", "--for=condition=Established", "crd/placements.example.com")
    settings = {"apiVersion": "example.com/v1", "kind": "placements", "matchKey": "id"}
    cluster.create(
        f"/api/v1/namespaces/{instance}/configmaps", {"metadata": {"name": "duck"}, "data": settings}
    )
    generator = {"clusterDecisionResource": {"configMapRef": "duck", "name": "placement"}}
    cluster.apply(application_set("placed", instance, generator), cluster_secret("east", instance))
    assert appset("render", "-n", instance).returncode == 1
    placement = {
        "apiVersion": "example.com/v1",
        "kind": "Placement",
        "status": {"clusters": [{"id": "east"}]},
    }
    cluster.apply({**placement, "metadata": {"name": "placement", "namespace": instance}})
    assert rendered(appset("render", "-o", "json", "-n", instance)) == ["placed-east"]


def test_validate_sees_the_workloads_of_its_namespace(cluster, appset, namespace):
    cluster.apply(cron_job(namespace, {WAVE: "soon"}))
    done = appset("validate", "-o", "json", "-n", namespace)
    assert done.returncode == 1
    [finding] = json.loads(done.stdout)["findings"]
    assert finding["object"] == {"kind": "CronJob", "namespace": namespace, "name": "task"}
    assert "CronJob" in appset("validate", "-n", namespace).stdout
    assert namespace not in appset("validate", "-n", "default").stdout
