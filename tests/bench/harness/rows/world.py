"""The webhook's start and its memory, while it watches a real API server."""

import itertools
import re
import statistics
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from urllib.parse import quote

from harness import load, objects, proofs, reviews, servers
from harness.api import APPLICATIONS, ARGO_API, Client
from harness.bench import CORES, Bench, Figures, require
from harness.filled import filled_cluster
from harness.fleet import Fleet
from harness.results import OURS, Check, Result, ratio
from harness.servers import Server, cpu_seconds
from lab import Cluster, Json

LISTS = [
    *(f"{ARGO_API}/{resource}?" for resource in ("applications", "applicationsets", "appprojects")),
    f"/api/v1/namespaces/argocd/secrets?labelSelector={quote(objects.ARGO + 'secret-type=cluster')}&",
]
# As in kubectl and client-go.
PAGE_SIZE = 500
SOAK_STEPS = 120


@contextmanager
def _watching(bench: Bench, cluster: Cluster) -> Iterator[Server]:
    with servers.ours(bench, f"--kubeconfig={cluster.kubeconfig}", cores=CORES, threads=2) as server:
        server.wait_until_ready()
        yield server


def idle(bench: Bench) -> Iterator[Result]:
    with Cluster() as cluster:
        cluster.install_argocd()
        with _watching(bench, cluster) as server:
            proofs.checks_annotations(OURS, proofs.asking(server), reviews.deployment())
            figures = {"resident_mb": server.megabytes(), "anonymous_mb": server.megabytes("RssAnon")}
    check = Check("Resident MB", figures["resident_mb"], at_most=20)
    yield Result("Memory when idle, watching an empty Argo CD", {OURS: figures}, [check])


def _read_list(cluster: Cluster, path: str) -> int:
    """Reads every page and keeps none. Gives the number of bytes."""
    size, token = 0, ""
    with closing(Client(cluster)) as client:
        while True:
            status, page, _ = client.call("GET", f"{path}limit={PAGE_SIZE}&continue={token}")
            require(status == 200, f"{path} gave {status}")
            size += len(page)
            more = re.search(rb'"continue":"([^"]+)"', page[:1000] + page[-1000:])
            if not more:
                return size
            token = more[1].decode()


def ready(bench: Bench) -> Iterator[Result]:
    cluster, fleet = filled_cluster(bench), Fleet(bench.size)
    least_bytes = len(fleet.application(0)[1]) * fleet.applications // 2

    def plain() -> Figures:
        began, before = time.monotonic(), cpu_seconds(cluster.api_server)
        with ThreadPoolExecutor(len(LISTS)) as pool:
            size = sum(pool.map(lambda path: _read_list(cluster, path), LISTS))
        require(size > least_bytes, f"the lists came to only {size} bytes")
        spent = cpu_seconds(cluster.api_server) - before
        return {"wall_s": time.monotonic() - began, "API_server_cpu_s": spent, "listed_mb": size / 1e6}

    def ours() -> Figures:
        began, before = time.monotonic(), cpu_seconds(cluster.api_server)
        with _watching(bench, cluster) as server:
            figures = {"wall_s": time.monotonic() - began, "cpu_s": cpu_seconds(server)}
            figures["API_server_cpu_s"] = cpu_seconds(cluster.api_server) - before
            proofs.knows_fleet(server, fleet)
            return {**figures, "resident_mb": server.megabytes(), "peak_mb": server.megabytes("VmHWM")}

    figures = bench.in_turns({OURS: ours, "plain client": plain}, most=2)
    checks = [
        Check(
            "Time to Ready, over the time to list", ratio(figures, "wall_s", OURS, "plain client"), at_most=2
        ),
        Check("Resident MB", figures[OURS]["resident_mb"], at_most=100),
    ]
    yield Result(f"A World of {fleet}", figures, checks)


def _churn(cluster: Cluster, fleet: Fleet, done: threading.Event) -> int:
    """Changes Applications, and makes and deletes Applications and clusters. Gives the number of writes."""
    writes = 0
    with closing(Client(cluster)) as client:

        def write(method: str, path: str, body: Json | None = None) -> None:
            nonlocal writes
            status, answer, _ = client.call(method, path, body)
            require(status < 300, f"{method} {path} gave {status}: {answer!r}")
            writes += 1

        for number in itertools.count():
            if done.wait(0.02):
                break
            health = {"status": "Progressing" if number // fleet.applications % 2 else "Degraded"}
            write("PATCH", f"{APPLICATIONS}/{fleet.application_name(number)}", {"status": {"health": health}})
            if number % 10 == 0:
                name = f"passing-{number}"
                passing = {
                    "/api/v1/namespaces/argocd/secrets": objects.cluster_secret(name),
                    APPLICATIONS: objects.application(name, objects.server_of(name)),
                }
                for collection, written in passing.items():
                    written["metadata"].pop("finalizers", None)
                    write("POST", collection, written)
                    write("DELETE", f"{collection}/{name}")
    return writes


def soak(bench: Bench) -> Iterator[Result]:
    cluster, fleet = filled_cluster(bench), Fleet(bench.size)
    refused = reviews.review(reviews.annotated(reviews.deployment(), reviews.ERRORS[0]))
    mix = [
        (bench.write("deployment.json", reviews.review(reviews.deployment())), ["-rate=2000"]),
        (bench.write("set.json", reviews.review(reviews.listed_set())), ["-rate=100"]),
        (bench.write("status.json", reviews.status_update()), ["-rate=100"]),
        (bench.write("refused.json", refused), ["-rate=100", "-expect=denied"]),
    ]
    done, resident, requests = threading.Event(), [], 0.0
    with _watching(bench, cluster) as server, ThreadPoolExecutor(1) as pool:
        churn = pool.submit(_churn, cluster, fleet, done)
        try:
            for body, flags in itertools.islice(itertools.cycle(mix), SOAK_STEPS):
                arguments = [*flags, f"-first={requests + 1:.0f}", *load.towards(bench, server)]
                requests += load.generate(bench.soak_seconds / SOAK_STEPS, body, *arguments)["requests"]
                resident.append(server.megabytes())
        finally:
            done.set()
        writes = churn.result()
        proofs.knows_fleet(server, fleet)
    fifth = SOAK_STEPS // 5
    early, late = statistics.median(resident[fifth : 2 * fifth]), statistics.median(resident[-fifth:])
    figures = {
        "memory": {"early_mb": early, "late_mb": late, "at_most_mb": max(resident)},
        "work": {"reviews_count": requests, "writes_count": writes},
    }
    checks = [
        Check("Resident memory, late over early", late / early, at_most=1.02),
        Check("Resident MB at most", max(resident), at_most=100),
    ]
    yield Result(f"A soak of {bench.soak_seconds:g} s in that World", figures, checks)
