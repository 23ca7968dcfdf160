"""Completion through real kubectl, and through bash. tests/plugin has the grammar."""

import os
import socket

import pytest
import yaml

from lab import run
from objects import application_set

SETS = "/apis/argoproj.io/v1alpha1/namespaces/{}/applicationsets"


@pytest.fixture
def environment(programs):
    return {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}


@pytest.fixture
def complete(cluster, environment):
    def invoke(*words):
        done = run("kubectl", "__complete", "appset", *words, env={**cluster.env, **environment})
        kubectls_own = ("[Debug]", "Completion ended with directive")
        assert [line for line in done.stderr.splitlines() if not line.startswith(kubectls_own)] == []
        return [line.split("\t")[0] for line in done.stdout.splitlines()]

    return invoke


@pytest.fixture
def kubeconfig(tmp_path):
    path = tmp_path / "kubeconfig"
    names = ["arn:aws:eks/north", "arn:aws:eks/south", "odd $(name)", "line\nbreak"]
    path.write_text(yaml.safe_dump({"contexts": [{"name": name, "context": {}} for name in names]}))
    return path


def test_kubectl_completes_commands_flags_and_files(complete):
    assert complete("rollout", "st") == ["status", ":4"]
    assert complete("validate", "--fail-on", "n") == ["never", "note", ":4"]
    assert complete("validate", "-f", "") == [":0"]


def test_names_come_from_the_cluster(cluster, complete, namespace):
    for name in ("shop", "search"):
        cluster.create(SETS.format(namespace), application_set(name, namespace, {"list": {"elements": []}}))
    assert complete("tree", "-n", namespace[:-1]) == [namespace, ":4"]
    assert complete("tree", "-n", namespace, "") == ["search", "shop", ":4"]
    assert "search" in complete("rollout", "status", "-A", "se")
    assert "search" not in complete("tree", "")
    assert complete("tree", "-n", namespace, "--as", "nobody", "") == [":4"]


def test_contexts_come_from_the_kubeconfig(complete, kubeconfig):
    offered = complete("list", f"--kubeconfig={kubeconfig}", "--context", "")
    assert offered == ["arn:aws:eks/north", "arn:aws:eks/south", "odd $(name)", ":4"]


def test_a_server_that_never_answers_is_given_up(complete):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert complete("tree", f"--server=http://127.0.0.1:{silent.getsockname()[1]}", "") == [":4"]


@pytest.mark.parametrize(
    ("line", "word", "expected"),
    [
        ("rollout re", "re", ["refresh", "requeue"]),
        ("churn ", "", ["explain"]),
        ("validate --output=j", "j", ["json", "junit"]),
        ("list --kubeconfig ~/kubeconfig --context arn:aws:eks/n", "eks/n", ["eks/north"]),
        ("list --kubeconfig ~/kubeconfig --context o", "o", [r"odd\ \$\(name\)"]),
    ],
)
def test_bash_gets_what_replaces_the_end_of_the_word(environment, kubeconfig, line, word, expected):
    script = """
        source <(kubectl-appset completion bash)
        COMP_LINE=$1 COMP_POINT=${#1} _kubectl_appset kubectl-appset "$2"
        printf '%s\\n' "${COMPREPLY[@]}"
    """
    at_home = {**environment, "HOME": str(kubeconfig.parent)}
    done = run("bash", "-c", script, "bash", f"kubectl-appset {line}", word, env=at_home)
    assert done.stdout.splitlines() == expected
