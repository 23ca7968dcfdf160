"""Fixtures for tests against a real API server.

One API server serves all the tests of a worker, because starting one takes several seconds of CPU. So a test
keeps to its own `namespace` or `instance`, and removes any webhook configuration that it registers.
"""

import os
import signal
import uuid
from contextlib import ExitStack
from pathlib import Path

import pytest

import traffic
from guard import Webhook
from lab import Cluster, run
from node import Node

ROOT = Path(__file__).resolve().parents[2]


def pytest_sessionfinish(session):
    if hasattr(session.config, "workeroutput"):
        session.config.workeroutput["faults"] = traffic.fault_figures


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node):
    traffic.fault_figures.update(getattr(node, "workeroutput", {}).get("faults", {}))


def pytest_terminal_summary(terminalreporter):
    traffic.summarize(terminalreporter)


@pytest.fixture(scope="session")
def programs():
    """The folder that holds appset-guard and kubectl-appset."""
    return (ROOT / os.environ.get("APPSET_BIN", "build/bin")).resolve()


@pytest.fixture(scope="session")
def cluster():
    """A control plane with Argo CD's CRDs, and its settings and default project in the namespace argocd."""
    # Without this, SIGTERM would skip the teardown and leave the servers running.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Cluster() as started:
        started.install_argocd()
        yield started


@pytest.fixture(scope="session")
def kubectl(cluster):
    """kubectl(*args, stdin="", check=True), as the administrator."""
    return cluster.kubectl


@pytest.fixture
def controller_manager(cluster):
    """Garbage collection and namespace deletion, for one test."""
    with cluster.start_controller_manager() as manager:
        yield manager


@pytest.fixture
def namespace(cluster):
    """The name of a new, empty namespace."""
    return cluster.create_namespace(f"test-{uuid.uuid4().hex[:8]}")


@pytest.fixture
def instance(cluster):
    """The name of a new namespace that holds an Argo CD instance of its own."""
    return cluster.create_instance(f"argocd-{uuid.uuid4().hex[:8]}")


@pytest.fixture(scope="session")
def appset(cluster, programs):
    """appset(*args, stdin="", env={}) runs `kubectl appset` on the cluster, whatever its exit status."""

    def invoke(*args, stdin="", env=None):
        path = f"{programs}{os.pathsep}{os.environ['PATH']}"
        environment = {**cluster.env, "PATH": path, **(env or {})}
        return run("kubectl", "appset", *args, stdin=stdin, env=environment, check=False)

    return invoke


@pytest.fixture
def start_webhook(cluster, programs):
    """start_webhook(*flags, policy={...}, register=True) gives a guard.Webhook that lasts for one test."""
    with ExitStack() as cleanup:

        def start(*flags, policy=None, register=True):
            started = cleanup.enter_context(Webhook(cluster, programs, *flags, policy=policy))
            if register:
                started.register()
            return started

        yield start


@pytest.fixture
def webhook(start_webhook):
    """A registered webhook in enforce mode, with the built-in policy."""
    return start_webhook()


@pytest.fixture(scope="session")
def spare_node(programs):
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Node(programs) as started:
        yield started


@pytest.fixture
def node(spare_node):
    """A second control plane, to install the manifests on as they are. What a test installs is removed."""
    yield spare_node
    spare_node.clear()
