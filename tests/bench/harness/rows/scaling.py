"""Throughput with more threads, and with more replicas.

The load generator has to share the servers' cores. The request is the set of 100, which costs it little
beside what it costs them.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial

from harness import load, proofs, reviews, servers
from harness.bench import CORES, Bench, Figures, SkippedError
from harness.results import Check, Result, ratio
from harness.rows.direct import state_flag
from harness.servers import Server, cpu_seconds

EFFICIENCY = 0.8


def scaling(bench: Bench) -> Iterator[Result]:
    cores = CORES[-8:]
    if len(cores) < 2:
        raise SkippedError("one core cannot show scaling")
    body = bench.write("set.json", reviews.review(reviews.listed_set()))
    state = state_flag(bench)

    def throughput(group: list[Server]) -> Figures:
        before = sum(map(cpu_seconds, group))
        connections = f"-connections={4 * len(cores) // len(group)}"
        run = load.generate(bench.slice_seconds, body, connections, *load.towards(bench, *group))
        cpu = sum(map(cpu_seconds, group)) - before
        return {"requests_rate": run["requests"] / run["seconds"], "cpu_us": cpu / run["requests"] * 1e6}

    with ExitStack() as stack:
        replicas = [stack.enter_context(servers.ours(bench, state, cores=[core])) for core in cores]
        threaded = stack.enter_context(servers.ours(bench, state, cores=cores))
        for server in (*replicas, threaded):
            proofs.judges_whole_set(server)
        one = "1 thread"
        groups = {one: replicas[-1:], f"{len(cores)} threads": [threaded], f"{len(cores)} replicas": replicas}
        figures = bench.in_slices({name: partial(throughput, group) for name, group in groups.items()})
    checks = [
        Check(
            f"Throughput of {name}, over one",
            ratio(figures, "requests_rate", name, one),
            EFFICIENCY * len(cores),
        )
        for name in groups
        if name != one
    ]
    threads, replicas_name = list(groups)[1:]
    checks.append(
        Check(
            "Threads, over replicas that share nothing",
            ratio(figures, "requests_rate", threads, replicas_name),
        )
    )
    yield Result("The set of 100 on more cores", figures, checks)
