"""Writes through a real API server."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial

from harness import gates, load, proofs, reviews, servers
from harness.api import APPLICATIONS
from harness.bench import CORES, Bench, Figures, require
from harness.gates import DEPLOYMENTS, Gate
from harness.results import OURS, Check, Result, ratio
from harness.rows.direct import EMPTY, OPA, state_flag
from harness.servers import cpu_seconds
from lab import Cluster, Json

NONE, PLAIN, POLICY = "no check", f"{OURS}, registered like the peers", "ValidatingAdmissionPolicy"
STATUS_WRITES = 20


def create(bench: Bench) -> Iterator[Result]:
    body = bench.write("create.json", reviews.deployment())
    with ExitStack() as stack:
        cluster = stack.enter_context(Cluster())
        cluster.install_argocd()
        cluster.create_namespace("shop")
        ours = stack.enter_context(servers.ours(bench, f"--kubeconfig={cluster.kubeconfig}", cores=CORES))
        empty = stack.enter_context(servers.empty_webhook(bench, CORES))
        opa = stack.enter_context(servers.opa(bench, CORES))
        ours.wait_until_ready()
        for server in (empty, opa):
            proofs.admits(server.name, proofs.asking(server), reviews.deployment())
        sides = {
            NONE: Gate([], has_checks=False),
            OURS: gates.as_shipped(bench, ours),
            EMPTY: gates.for_deployments(bench, empty, has_checks=False),
            PLAIN: gates.for_deployments(bench, ours),
            OPA: gates.for_deployments(bench, opa),
            POLICY: gates.admission_policy(),
        }
        token = cluster.dir / "token"
        token.write_text(cluster.admin_token)
        arguments = ["-expect=created", "-connections=1", f"-path={DEPLOYMENTS}", f"-token={token}"]
        arguments += [f"-ca={cluster.authority.certificate}", str(cluster.port)]
        created, proven = 0, set()

        def post(seconds: float) -> Figures:
            nonlocal created
            run = load.generate(seconds, body, f"-first={created + 1}", *arguments, cores=CORES)
            created += int(run["requests"])
            return run

        def turn(side: str) -> Figures:
            gate = sides[side]
            with gates.in_force(cluster, gate):
                if gate.has_checks and side not in proven:
                    proofs.checks_annotations(side, gates.dry_run(cluster), reviews.deployment())
                    proven.add(side)
                post(bench.seconds / 5)
                calls = gates.webhook_calls(cluster)
                timed = {"API_server_cpu_us": cluster.api_server}
                timed |= {"webhook_cpu_us": gate.server} if gate.server else {}
                before = {name: cpu_seconds(process) for name, process in timed.items()}
                run = post(bench.seconds)
                spent = {name: cpu_seconds(process) - before[name] for name, process in timed.items()}
                calls = gates.webhook_calls(cluster) - calls
                require(calls == (run["requests"] if gate.server else 0), f"{side}: {calls} calls for {run}")
            return {"p50_us": run["p50"] * 1e6} | {
                name: cpu / run["requests"] * 1e6 for name, cpu in spent.items()
            }

        # A new API server is busy with its CRDs for some seconds.
        post(5 * bench.seconds)
        figures = bench.in_turns({side: partial(turn, side) for side in sides})
    checks = [
        Check("Latency, over the empty Go webhook's", ratio(figures, "p50_us", OURS, EMPTY), at_most=1),
        Check("The same, registered like it", ratio(figures, "p50_us", PLAIN, EMPTY)),
        Check("Latency, over the CEL policy's", ratio(figures, "p50_us", OURS, POLICY)),
        Check("µs more than with no check", figures[OURS]["p50_us"] - figures[NONE]["p50_us"]),
    ]
    yield Result("A create of that Deployment through the API server", figures, checks)


def status_filter(bench: Bench) -> Iterator[Result]:
    with Cluster() as cluster, servers.ours(bench, state_flag(bench)) as server:
        cluster.install_argocd()
        cluster.create_namespace("shop")
        server.wait_until_ready()
        path = (
            f"{APPLICATIONS}/{cluster.create(APPLICATIONS, reviews.large_application())['metadata']['name']}"
        )

        def calls_for(patches: list[Json]) -> float:
            before = gates.webhook_calls(cluster)
            for patch in patches:
                status, answer = cluster.request("PATCH", path, patch)
                require(status == 200, f"{patch} gave {answer}")
            return gates.webhook_calls(cluster) - before

        with gates.in_force(cluster, gates.as_shipped(bench, server)):
            times = [f"2026-01-31T13:00:{second:02}Z" for second in range(STATUS_WRITES)]
            calls = calls_for([{"status": {"reconciledAt": each}} for each in times])
            edit = {"spec": {"source": {"targetRevision": "v2.0.0"}}}
            require(calls_for([edit]) == 1, "an edit of the spec does not reach the webhook either")
    figures = {"API server": {"updates_count": STATUS_WRITES, "calls_count": calls}}
    check = Check("Calls of the webhook", calls, at_most=0)
    yield Result("Status-only updates of a large Application through the API server", figures, [check])
