"""A real API server that holds a fleet. The objects go straight into its etcd, which takes seconds."""

import base64
import functools
import http.client
import json
from contextlib import closing

from harness.bench import Bench, require
from harness.fleet import Fleet
from lab import Cluster

MOST_IN_A_TRANSACTION = 100


@functools.cache
def filled_cluster(bench: Bench) -> Cluster:
    """It is shared by the rows that need it, and lasts until the run ends."""
    cluster = bench.cleanup.enter_context(Cluster())
    cluster.create_namespace("argocd")
    cluster.create_namespace("shop")
    address = next(word for word in cluster.api_server.command if word.startswith("--etcd-servers="))
    with closing(http.client.HTTPConnection(address.partition("//")[2], timeout=120)) as etcd:
        for resource, texts in Fleet(bench.size).collections().items():
            group = "argoproj.io/" if resource.startswith("app") else ""
            entries = [(f"/registry/{group}{resource}/argocd/{name}", text) for name, text in texts.items()]
            for start in range(0, len(entries), MOST_IN_A_TRANSACTION):
                _put(etcd, entries[start : start + MOST_IN_A_TRANSACTION])
    cluster.install_crds()
    # A list at version 0 comes from the API server's cache, so this waits until that is filled.
    cached = "/apis/argoproj.io/v1alpha1/applications?resourceVersion=0&labelSelector=none"
    cluster.api_server.wait_until("its cache", lambda: cluster.request("GET", cached)[0] == 200, seconds=600)
    return cluster


def _put(etcd: http.client.HTTPConnection, entries: list[tuple[str, str]]) -> None:
    def encoded(text: str) -> str:
        return base64.b64encode(text.encode()).decode()

    puts = [{"requestPut": {"key": encoded(key), "value": encoded(text)}} for key, text in entries]
    etcd.request("POST", "/v3/kv/txn", json.dumps({"success": puts}))
    reply = etcd.getresponse()
    answer = reply.read()
    require(reply.status == 200, f"etcd refused the fleet: {answer!r}")
