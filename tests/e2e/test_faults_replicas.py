"""Replicas that stop, die and stay away."""

import re

import pytest

from guard import ROOT
from lab import run, wait_until
from objects import application_set
from samples import config_map
from service import Service
from stand_in import Controller
from traffic import ThroughApiServer, Traffic

ONE_ROW = {"list": {"elements": [{"name": "a"}]}}


@pytest.fixture
def replicas(start_webhook):
    return [start_webhook("--drain-seconds=600", register=False) for _ in range(2)]


def test_a_rolling_restart_loses_no_request(cluster, replicas, namespace):
    way = ThroughApiServer(cluster, namespace)
    with Service(*replicas) as service, Traffic("SIGTERM, rolling restart", way, *replicas) as traffic:
        for replica in replicas * 2:
            before = replica.metric("reviews_total")
            replica.process.child.terminate()
            replica.process.wait_for_output("draining")
            assert replica.call("GET", "/readyz")[0] == 503
            # The Service hears of it only later.
            wait_until("a call while it drains", lambda r=replica, n=before: r.metric("reviews_total") > n)
            traffic.wait_for_verdicts()
            service.endpoints.remove(replica)
            traffic.wait_for_verdicts()
            assert replica.process.stop(grace=60) == 0  # A second signal ends the draining.
            replica.process.start()
            replica.wait_until_ready()
            service.endpoints.append(replica)
    assert (traffic.failed, traffic.wrong) == (0, 0), traffic.mishaps


def test_the_other_replica_takes_over_from_one_that_is_killed(cluster, replicas, namespace):
    killed, survivor = replicas
    way = ThroughApiServer(cluster, namespace)
    with Service(*replicas) as service, Traffic("a replica killed", way, *replicas) as traffic:
        killed.process.stop()
        traffic.wait_for_requests(4)
        service.endpoints.remove(killed)
        traffic.wait_for_verdicts()
        until_it_left = traffic.failed
        traffic.wait_for_requests(40)
    assert (traffic.failed, traffic.wrong) == (until_it_left, 0), traffic.mishaps
    assert all(mishap.endswith("admitted unchecked") for mishap in traffic.mishaps)
    assert survivor.metric("reviews_total") >= 40


def test_with_all_replicas_down_only_guarded_deletions_wait(cluster, webhook, instance):
    def follow_the_manual(step):
        run("bash", "-ec", steps[step], env=cluster.env)

    def deletions_wait():
        asked = [(f"{controller.sets}/shop", ""), (f"{controller.applications}/shop-a", controller.user)]
        replies = [cluster.request("DELETE", f"{path}?dryRun=All", user=user)[1] for path, user in asked]
        return ["failed calling webhook" in reply.get("message", "") for reply in replies]

    section = (
        (ROOT / "docs/reference/operating.md")
        .read_text()
        .split("## When no replica runs")[1]
        .split("\n## ")[0]
    )
    steps = dict(zip(("open", "close", "remove"), re.findall(r"(?s)```\w+\n(.*?)```", section), strict=True))
    controller = Controller(cluster, instance)
    controller.create(application_set("shop", instance, ONE_ROW), ["shop-a", "shop-b", "shop-c"])

    with Traffic("all replicas down", ThroughApiServer(cluster, instance), webhook) as traffic:
        webhook.process.stop()
        cluster.apply(config_map(instance, {"argocd.argoproj.io/sync-wave": "1"}))
        controller.create(application_set("new", instance, ONE_ROW), ["new-a"])
        for change in ({"status": {"health": {"status": "Healthy"}}}, {"spec": {"project": "other"}}):
            assert (
                cluster.request("PATCH", f"{controller.applications}/new-a", change, controller.user)[0]
                == 200
            )
        assert cluster.request("DELETE", f"{controller.applications}/new-a")[0] == 200
        assert deletions_wait() == [True, True]

        follow_the_manual("open")
        wait_until("deletions to pass", lambda: deletions_wait() == [False, False])
        assert controller.run_pass("shop", ["shop-a", "shop-b"]) == ""
        follow_the_manual("close")
        wait_until("deletions to wait again", lambda: deletions_wait() == [True, True])
        assert controller.names() == ["shop-a", "shop-b"]

        webhook.process.start()
        traffic.wait_for_verdicts()
    assert traffic.wrong == 0
    assert traffic.failed > 0
    assert all(mishap.endswith("admitted unchecked") for mishap in traffic.mishaps), traffic.mishaps

    webhook.process.stop()
    follow_the_manual("remove")
    wait_until("deletions to pass", lambda: deletions_wait() == [False, False])
