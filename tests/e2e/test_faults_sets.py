"""Sets that are costly to render or to judge, many at once."""

import json
import random
import time

from lab import wait_until
from samples import application_set, listed, manifest
from strain import (
    SANITIZED,
    TIMEOUT_SECONDS,
    assert_denied_in_time,
    crowd,
    large_faulty_update,
    unharmed,
    verdict_on,
)
from traffic import review_of

ALIASES = "a0: &a0 [x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{level}: &a{level} [{', '.join([f'*a{level - 1}'] * 8)}]\n" for level in range(1, 12)
)
BOMBS = [
    "{{ range until 9999 }}{{ range until 9999 }}{{ end }}{{ end }}",
    '{{ range until 9999 }}{{ repeat 99999 "x" }}{{ end }}',
    '{{ $s := "x" }}{{ range until 60 }}{{ $s = cat $s $s }}{{ end }}',
    '{{ define "a" }}{{ template "a" }}{{ template "a" }}{{ end }}{{ template "a" }}',
    "{{ $l := list 1 }}{{ range until 60 }}{{ $l = list $l $l }}{{ end }}{{ toJson $l }}",
]


def squared(namespace, side, name="shop"):
    """It generates `side` times `side` Applications."""
    values = [str(number) for number in range(side)]
    item = application_set(
        namespace, {"matrix": {"generators": [listed("a", *values), listed("b", *values)]}}
    )
    item["metadata"]["name"] = name
    item["spec"]["template"]["metadata"]["name"] = name + "-{{ .a }}-{{ .b }}"
    return item


def annotated(item, key, text):
    item["spec"]["template"]["metadata"]["annotations"] = {key: text}
    return item


def faulty_at_last(namespace, side):
    """Only its last Application has an error."""
    item = squared(namespace, side)
    is_last = f'and (eq .a "{side - 1}") (eq .b "{side - 1}")'
    item["spec"]["template"]["metadata"]["name"] += "{{ if " + is_last + " }}_{{ end }}"
    return review_of(item)


def assert_probes_are_answered(webhook):
    began = time.monotonic()
    assert [webhook.call("GET", path)[0] for path in ("/healthz", "/readyz")] == [200, 200]
    assert webhook.metric("info") == 1
    assert SANITIZED or time.monotonic() - began < TIMEOUT_SECONDS


def test_template_bombs(webhook, namespace):
    sets = [annotated(application_set("offender"), "filler", bomb) for bomb in BOMBS]
    sets += [squared("offender", 1000), application_set("offender")]
    sets[-1]["spec"]["templatePatch"] = ALIASES
    bodies = [review_of(item) for item in sets]

    with unharmed("template bombs", webhook, namespace):
        for body in bodies:
            status, answer = webhook.call("POST", "/validate", body)
            if not SANITIZED:
                response = json.loads(answer)["response"]
                assert (status, response["allowed"]) == (200, True), body
                assert "unchecked" in response["auditAnnotations"]
        with crowd(4 if SANITIZED else 16, lambda: verdict_on(webhook, random.choice(bodies))) as outcomes:
            wait_until("many of them", lambda: outcomes.total() >= (4 if SANITIZED else 40))
            assert_probes_are_answered(webhook)
    assert set(outcomes) <= {"unchecked", 429}


def test_one_tenants_costly_sets_do_not_delay_others(webhook, namespace):
    costly = faulty_at_last("offender", 55 if SANITIZED else 100)
    # The crowd brings well over the 4 s of work that a review may wait behind.
    with (
        unharmed("one tenant's costly sets", webhook, namespace) as traffic,
        crowd(32 if SANITIZED else 192, lambda: verdict_on(webhook, costly)) as outcomes,
    ):
        wait_until("a backlog", lambda: outcomes[429])
        assert_probes_are_answered(webhook)
        assert_denied_in_time(webhook, faulty_at_last("bystander", 30))
        assert_denied_in_time(webhook, large_faulty_update())
        traffic.wait_for_verdicts()
    assert "allowed" not in outcomes
    assert SANITIZED or "unchecked" not in outcomes, "load must not turn a set into an unknown one"
    assert SANITIZED or outcomes["denied"] > 0
    assert webhook.metric("overloads_total", cause="backlog") == outcomes[429]


def test_a_set_that_is_cheap_to_render_and_endless_to_judge(start_webhook, namespace, tmp_path):
    repositories = [f"https://git.example.com/*/{number}/**" for number in range(30_000)]
    anywhere = [{"server": "*", "namespace": "*"}]
    project = manifest("argoproj.io/v1alpha1", "AppProject", "offender", "wide")
    project["spec"] = {"sourceRepos": [*repositories, "*"], "destinations": anywhere}
    (tmp_path / "project.json").write_text(json.dumps(project))
    webhook = start_webhook("--state", tmp_path)
    item = squared("offender", 100)
    item["spec"]["template"]["spec"]["project"] = "wide"
    item["spec"]["template"]["spec"]["source"]["repoURL"] = "https://git.example.com/{{ .a }}/{{ .b }}.git"

    with unharmed("a set that is costly to judge", webhook, namespace):
        assert verdict_on(webhook, review_of(item)) == "unchecked"
    assert webhook.metric("overloads_total", cause="time") == 1


def settings(namespace, data):
    return review_of(manifest("v1", "ConfigMap", namespace, "argocd-cm") | {"data": data})


def test_settings_that_are_small_and_costly(webhook, namespace):
    # 10 KB that become 6 MB, with too few aliases for Kubernetes' parser to object.
    swelling = f"a0: &a0 {'x' * 10_000}\n" + "".join(ALIASES.splitlines(keepends=True)[1:4])
    key = "resource.customizations.{}.group{}_Kind"
    aliases = {key.format("ignoreDifferences", number): swelling for number in range(40)}
    scripts = {key.format("health", number): "x = a" + " or a" * 50_000 for number in range(4)}
    bodies = [settings(tenant, data) for tenant in ("north", "south") for data in (aliases, scripts)]

    with unharmed("costly settings", webhook, namespace):
        assert [verdict_on(webhook, body) for body in bodies[:2]] == ["unchecked", "unchecked"]
        with crowd(6, lambda: verdict_on(webhook, random.choice(bodies))) as outcomes:
            wait_until("many of them", lambda: outcomes.total() >= 6)
            assert_denied_in_time(webhook, faulty_at_last("bystander", 10))
    assert set(outcomes) <= {"unchecked", 429}
