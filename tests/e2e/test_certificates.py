"""Self-managed certificates, and client certificates."""

import base64
import json
import ssl

import pytest

from guard import ROOT, Webhook
from lab import Cluster, run, wait_until
from lab.pki import Authority
from relay import Relay
from samples import WAVE, config_map
from self_managed import CONFIGURATIONS, SECRET, Installation, certificates_in
from traffic import ThroughApiServer, Traffic

PROBLEM = "cannot keep certificates in step"


@pytest.fixture
def bare(cluster, programs, namespace):
    """An installation with no rights and no configurations yet."""
    with Installation(cluster, programs, namespace) as installation:
        yield installation


@pytest.fixture
def installation(bare):
    bare.allow_all()
    bare.submit("apply")
    return bare


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def wait_for_denial(cluster):
    path, invalid = "/api/v1/namespaces/default/configmaps?dryRun=All", config_map("default", {WAVE: "1.5"})
    wait_until(
        "a denial",
        lambda: "denied the request" in cluster.request("POST", path, invalid)[1].get("message", ""),
    )


class OnFreshConnections(ThroughApiServer):
    """The API server has to check a replica's certificate anew for every request."""

    def __init__(self, installation):
        super().__init__(installation.cluster, "argocd")
        self._service = installation.service

    def is_admitted(self, item):
        self._service.hang_up()
        return super().is_admitted(item)


def test_replicas_agree_on_one_ca_and_keep_every_bundle_right(cluster, installation):
    replicas = [installation.start() for _ in range(3)]
    installation.join(*replicas)
    authority = installation.signing()
    assert installation.bundles() == {authority}
    assert sum(len(each.logs("made a CA")) for each in replicas) == 1
    for replica in replicas:
        assert replica.is_trusted_by(authority, f"appset-guard.{installation.namespace}.svc")
    wait_for_denial(cluster)

    installation.submit("replace")
    installation.wait_for_bundles()
    installation.submit("delete")
    installation.submit("apply", "--server-side")
    installation.wait_for_bundles()
    wait_for_denial(cluster)
    assert installation.signing() == authority

    # Neither a conflict nor drift: we own caBundle and nothing else.
    installation.submit("apply", "--server-side")
    assert installation.submit("diff", "--server-side").stdout == ""
    for path in CONFIGURATIONS:
        managers = cluster.request("GET", path)[1]["metadata"]["managedFields"]
        [ours] = [each["fieldsV1"] for each in managers if each["manager"] == "appset-guard"]
        assert list(ours) == ["f:webhooks"]
        assert all(owned == {"f:clientConfig": {"f:caBundle": {}}} for owned in ours["f:webhooks"].values())

    key = base64.b64decode(installation.secret()["ca.key"]).decode().splitlines()[1]
    for replica in replicas:
        assert key not in replica.process.output()
        assert not replica.logs(PROBLEM)


def test_rotation_fails_no_request(cluster, installation):
    schedule = ("--ca-overlap=2s", "--certificate-lifetime=15s", "--ca-lifetime=27s")
    replicas = [installation.start(*schedule) for _ in range(2)]
    installation.join(*replicas)
    wait_for_denial(cluster)

    def moved_on_from(authority):
        return not any(replica.is_trusted_by(authority) for replica in replicas)

    with Traffic("certificate and CA rotation", OnFreshConnections(installation), *replicas) as traffic:
        first = installation.signing()
        installation.submit("apply")
        wait_until("the next CA", lambda: "next.crt" in installation.secret())
        installation.submit("apply", "--server-side", "--force-conflicts")
        wait_until("both replicas to leave the first CA", lambda: moved_on_from(first))
        for replica in replicas:
            made = [entry["ca_expiry"] for entry in replica.logs("made a serving certificate")]
            assert made[0] == made[1], "the first CA renewed a serving certificate"

        second = installation.signing()
        cluster.kubectl(
            "annotate", "-n", installation.namespace, "secret", SECRET, "appset-guard.io/rotate=now"
        )
        wait_until("both replicas to leave the second CA", lambda: moved_on_from(second))
        installation.submit("apply")
        cluster.request("DELETE", installation.secret_path)
        wait_until(
            "the old CAs to go", lambda: not any(each & (first | second) for each in installation.bundles())
        )
        traffic.wait_for_verdicts()

    assert (traffic.failed, traffic.wrong) == (0, 0), traffic.mishaps
    handshakes = installation.service.connections
    assert len(handshakes) == 2
    assert handshakes.total() >= traffic.sent


def test_a_lost_or_damaged_secret_is_restored(cluster, installation):
    replica = installation.start()
    installation.join(replica)
    before = installation.secret()
    for method, body in (
        ("DELETE", None),
        ("PATCH", {"data": {"ca.key": encoded("not a key")}}),
        ("PATCH", {"data": None}),
    ):
        assert cluster.request(method, installation.secret_path, body)[0] == 200
        wait_until("the Secret", lambda: installation.secret() == before, seconds=25)
    assert "ca.key" in replica.wait_for_log("the certificates' Secret was damaged")[0]["cause"]
    assert len(replica.logs("made a serving certificate")) == 1

    renamed = installation.start("--service=other", "--certificate-host=guard.example.com")
    renamed.wait_until_ready()
    for host in (f"other.{installation.namespace}.svc", "guard.example.com"):
        assert renamed.is_trusted_by(installation.signing(), host)
        assert not replica.is_trusted_by(installation.signing(), host)
    assert installation.secret() == before


def test_a_later_release_s_secret_is_used_but_never_written(cluster, installation):
    authority = Authority(cluster.dir / installation.namespace)
    data = {
        "ca.crt": encoded(authority.certificate.read_text()),
        "ca.key": encoded(authority.certificate.with_suffix(".key").read_text()),
        "state.json": encoded(json.dumps({"apiVersion": "appset-guard.io/v2"})),
    }
    metadata = {"name": SECRET, "annotations": {"appset-guard.io/rotate": "now"}}
    cluster.create(installation.secret_path.rpartition("/")[0], {"metadata": metadata, "data": data})
    replica = installation.start()
    installation.join(replica)
    wait_for_denial(cluster)
    assert "later release" in replica.wait_for_log(PROBLEM)[0]["cause"]
    assert installation.secret() == data


def test_everything_expired_while_no_replica_ran(cluster, installation):
    expired = json.loads((ROOT / "tests/certs/secret-v1.json").read_text())
    cluster.create(installation.secret_path.rpartition("/")[0], expired)
    installation.join(installation.start())
    wait_for_denial(cluster)
    assert installation.signing() != certificates_in(expired["data"]["ca.crt"])
    assert installation.bundles() == {installation.signing()}


def test_it_waits_for_the_api_server_and_for_its_rights(cluster, bare):
    bare.submit("apply")
    with Relay(cluster) as relay:
        relay.open = False
        config = json.loads(bare.kubeconfig.read_text())
        config["clusters"][0]["cluster"]["proxy-url"] = f"http://{relay.address}"
        bare.kubeconfig.write_text(json.dumps(config))
        replica = bare.start("--ca-overlap=1s")

        def wait_for_problem(kind, words):
            def is_logged():
                return any(each["kind"] == kind and words in each["cause"] for each in replica.logs(PROBLEM))

            replica.process.wait_until(words, is_logged)
            replica.process.wait_until("its probes", lambda: replica.get("/healthz")[0] == 200)
            assert (
                f'appset_guard_certificate_sync_successful{{kind="{kind}"}} 0' in replica.get("/metrics")[1]
            )

        wait_for_problem("Secret", "")
        assert replica.get("/readyz") == (503, "no trusted certificate yet\n")
        relay.open = True
        wait_for_problem("Secret", 'cannot get resource "secrets"')
        bare.allow_configurations(("get", "list", "watch"))
        wait_until("RBAC", lambda: cluster.request("GET", CONFIGURATIONS[0], user=bare.user)[0] == 200)
        bare.allow_secret()
        wait_for_problem("ValidatingWebhookConfiguration", "cannot patch")
        assert replica.get("/readyz") == (503, "no trusted certificate yet\n")

        bare.allow_configurations(("patch",))
        bare.join(replica)
        wait_for_denial(cluster)
        wait_until("the metric", lambda: replica.metric("certificate_sync_successful") == 3)


@pytest.mark.parametrize(
    ("flags", "problem"),
    [
        ((), "give --certificate-secret, or"),
        (("--certificate-secret=s", "--tls-cert=a", "--tls-key=b"), "excludes"),
        (("--certificate-secret=s", "--ca-lifetime=10m"), "six times"),
        (("--certificate-secret=s", "--ca-overlap=soon"), "expected a duration"),
        (("--certificate-secret=s", "--certificate-host=a b"), "is no DNS name"),
        (("--tls-cert=a", "--tls-key=b", "--service=s"), "requires --certificate-secret"),
        (("--certificate-secret=s", "--client-name=x"), "needs --client-ca"),
        (("--certificate-secret=s", "--client-ca", __file__), "not valid PEM"),
    ],
)
def test_settings_that_cannot_work_end_it_at_once(cluster, programs, flags, problem):
    serve = (programs / "appset-guard", "serve", "--listen=127.0.0.1:0", f"--kubeconfig={cluster.kubeconfig}")
    done = run(*serve, *flags, check=False)
    assert (done.returncode, problem in done.stderr) == (2, True), done.stderr


def test_client_certificates_with_an_api_server_that_presents_one(programs, tmp_path):
    ours, other = Authority(tmp_path / "ours"), Authority(tmp_path / "other")
    pair = ours.client("system:apiserver")
    user = {"client-certificate": str(pair.certificate), "client-key": str(pair.key)}
    kubeconfig, admission, client_ca = (tmp_path / name for name in ("kubeconfig", "admission", "ca.crt"))
    kubeconfig.write_text(
        json.dumps({"apiVersion": "v1", "kind": "Config", "users": [{"name": "*", "user": user}]})
    )
    version = {"apiVersion": "apiserver.config.k8s.io/v1"}
    login = {**version, "kind": "WebhookAdmissionConfiguration", "kubeConfigFile": str(kubeconfig)}
    plugins = [
        {"name": f"{kind}AdmissionWebhook", "configuration": login} for kind in ("Validating", "Mutating")
    ]
    admission.write_text(json.dumps({**version, "kind": "AdmissionConfiguration", "plugins": plugins}))
    client_ca.write_text(ours.certificate.read_text())

    class Guarded(Webhook):
        client = pair

        def connect(self):
            connection = super().connect()
            if self.client:
                connection._context.load_cert_chain(self.client.certificate, self.client.key)
            return connection

        def lets_in(self, client):
            self.client = client
            try:
                return self.call("GET", "/healthz")[0] == 200
            except (ssl.SSLError, ConnectionError):
                return False

    flags = (f"--client-ca={client_ca}", "--client-name=system:apiserver", "--client-name=second")
    with (
        Cluster(f"--admission-control-config-file={admission}") as cluster,
        Guarded(cluster, programs, *flags) as webhook,
    ):
        webhook.register()
        wait_for_denial(cluster)
        successor = other.client("system:apiserver")
        assert webhook.lets_in(ours.client("second"))
        for stranger in (None, ours.client("System:apiserver"), ours.serving("second"), successor):
            assert not webhook.lets_in(stranger)

        client_ca.write_text("half a file")
        webhook.process.wait_for_output("kept the last good client-ca")
        assert (webhook.lets_in(pair), webhook.lets_in(None)) == (True, False)
        client_ca.write_text(other.certificate.read_text())
        webhook.process.wait_for_output("reloaded the client-ca")
        assert (webhook.lets_in(successor), webhook.lets_in(pair)) == (True, False)
