"""The fault tests count on the traffic to see what goes amiss, so here things do."""

import pytest

import traffic
from lab import wait_until
from traffic import Straight, ThroughApiServer, Traffic


@pytest.fixture(autouse=True)
def _no_figures(monkeypatch):
    monkeypatch.setattr(traffic, "fault_figures", {})


def test_a_write_that_passes_unchecked_has_failed(cluster, webhook, namespace):
    with Traffic("stopped", ThroughApiServer(cluster, namespace), webhook) as steady:
        assert steady.failed == 0
        webhook.process.stop()
        wait_until("every kind of write to fail", lambda: steady.failed > 4)
    assert steady.wrong == 0
    assert {"valid ConfigMap: admitted unchecked", "invalid ApplicationSet: admitted unchecked"} <= set(
        steady.mishaps
    )


@pytest.mark.parametrize("straight", [False, True])
def test_an_invalid_object_that_the_webhook_admits_is_wrong(cluster, webhook, namespace, straight):
    way = Straight(webhook.connect) if straight else ThroughApiServer(cluster, namespace)
    with Traffic("lenient", way, webhook) as steady:
        webhook.write_policy({"rules": {"sync-wave": "warning"}})
        wait_until("a wrong verdict", lambda: steady.wrong)
    assert (steady.failed, steady.mishaps[0]) == (0, "invalid ConfigMap: WRONG VERDICT")
    assert steady.peak_rss_mib > 0
