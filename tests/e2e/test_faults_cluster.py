"""A cluster that gains Argo CD and restarts. Cut watches and withdrawn rights are in test_live_world.py."""

import json

import pytest

from guard import Webhook
from lab import Cluster, run, wait_until
from objects import cluster_secret
from relay import Relay
from test_live_world import shop_for, states, try_out, wait_for_freshness, wait_for_state
from traffic import Straight, ThroughApiServer, Traffic


@pytest.fixture(scope="module")
def own():
    with Cluster() as started:
        yield started


def test_the_crds_are_installed_after_us(own, programs):
    with Webhook(own, programs, "--kubeconfig", own.kubeconfig) as webhook:
        webhook.register()
        assert states(webhook, "applicationsets") == ["not_served"]
        done = run(programs / "kubectl-appset", "render", env=own.env, check=False)
        assert done.returncode == 2
        assert "does not serve applicationsets.argoproj.io: its CRD is missing" in done.stderr
        assert run(programs / "kubectl-appset", "validate", env=own.env).stderr.count("CRD is missing") == 3

        with Traffic("CRDs installed late", ThroughApiServer(own, "default", sets=False), webhook) as traffic:
            own.install_argocd()
            for watch in ("applicationsets", "applications", "appprojects"):
                wait_for_state(webhook, "current", watch)
            wait_for_state(webhook, "current", "secrets", "argocd")
            wait_until(
                "a verdict from the view", lambda: "missing-cluster" in try_out(own, shop_for("argocd", "x"))
            )
    assert (traffic.failed, traffic.wrong) == (0, 0), traffic.mishaps


def test_the_api_server_restarts_and_watches_expire(own, programs, tmp_path):
    if own.request("GET", "/api/v1/namespaces/argocd")[0] == 404:
        own.install_argocd()
    config = json.loads(own.kubeconfig.read_text())
    with Relay(own) as relay:
        config["clusters"][0]["cluster"]["proxy-url"] = f"http://{relay.address}"
        (tmp_path / "config").write_text(json.dumps(config))
        with (
            Webhook(own, programs, "--kubeconfig", own.kubeconfig) as direct,
            Webhook(own, programs, "--kubeconfig", tmp_path / "config") as cut_off,
        ):
            cut_off.register()
            relay.open = False
            relay.cut()
            own.apply(cluster_secret("east", "argocd"))

            with Traffic("API server restarted", Straight(direct.connect), direct) as restart:
                own.stop_api_server()
                wait_for_freshness(direct, 0)
                restart.wait_for_verdicts()
                assert direct.call("GET", "/readyz")[0] == 200
                own.start_api_server()
                wait_for_freshness(direct, 1)

            # A new API server has no history, so a watch that missed a change cannot resume.
            with Traffic("watches expired", ThroughApiServer(own, "argocd"), cut_off) as expiry:
                relay.open = True
                wait_for_freshness(cut_off, 1)
                assert "missing-cluster" not in try_out(own, shop_for("argocd", "east"))
                assert "missing-cluster" in try_out(own, shop_for("argocd", "west"))
    for traffic in (restart, expiry):
        assert (traffic.failed, traffic.wrong) == (0, 0), traffic.mishaps
