"""Defaults, as a real API server stores them."""

import json

import pytest

from samples import QUIET, application_set, cron_job, job


def quiet_templates(stored):
    """For each Job and Pod template, outermost first, its value of the annotation."""
    spec = stored["spec"]
    templates = (
        [spec["jobTemplate"], spec["jobTemplate"]["spec"]["template"]]
        if "jobTemplate" in spec
        else [spec["template"]]
    )
    return [template.get("metadata", {}).get("annotations", {}).get(QUIET) for template in templates]


def test_a_cron_job_passes_its_annotation_down_once(cluster, webhook, namespace):
    applied = cluster.apply(cron_job(namespace, {QUIET: "true"}))
    assert [line.count("defaulted spec.jobTemplate") for line in applied.stderr.splitlines()] == [1, 1]
    assert quiet_templates(cluster.get("cronjob", "task", "-n", namespace)) == ["true", "true"]

    again = cluster.apply(cron_job(namespace, {QUIET: "true"}))
    assert (again.stdout, again.stderr) == ("cronjob.batch/task unchanged\n", "")


@pytest.mark.parametrize("how", ["apply", "apply --server-side"])
def test_a_template_whose_annotations_are_written_empty_is_left_alone(
    cluster, kubectl, webhook, namespace, how
):
    written = job(namespace, {QUIET: "true"})
    written["spec"]["template"]["metadata"] = {"annotations": {}}
    assert "is written empty" in kubectl(*how.split(), "-f", "-", stdin=json.dumps(written)).stderr
    assert quiet_templates(cluster.get("job", "task", "-n", namespace)) == [None]


def test_an_older_job_stays_writable_and_an_older_cron_job_is_completed(
    cluster, kubectl, start_webhook, namespace
):
    cluster.apply(job(namespace, {QUIET: "true"}), cron_job(namespace, {QUIET: "true"}))
    start_webhook()
    kubectl("label", "job/task", "cronjob/task", "-n", namespace, "team=shop")
    assert quiet_templates(cluster.get("job", "task", "-n", namespace)) == [None]
    assert quiet_templates(cluster.get("cronjob", "task", "-n", namespace)) == ["true", "true"]


def test_only_a_labelled_namespace_has_all_its_jobs_defaulted(cluster, webhook, namespace):
    labelled = cluster.create_namespace(
        f"{namespace}-quiet", {"appset-guard.io/ignore-resource-updates": "true"}
    )
    cluster.apply(
        job(namespace), job(labelled), cron_job(labelled), job(labelled, {QUIET: "false"}, name="loud")
    )
    assert quiet_templates(cluster.get("job", "task", "-n", namespace)) == [None]
    assert quiet_templates(cluster.get("job", "task", "-n", labelled)) == ["true"]
    assert quiet_templates(cluster.get("cronjob", "task", "-n", labelled)) == ["true", "true"]
    assert quiet_templates(cluster.get("job", "loud", "-n", labelled)) == [None]


def test_a_policy_defaults_new_sets_and_never_overrides_a_value(cluster, kubectl, start_webhook, instance):
    cluster.apply(application_set(instance, name="older"))
    start_webhook(
        policy={
            "defaults": {"missingKeyError": True, "preserveResourcesOnDeletion": True, "project": "default"}
        }
    )
    bare, explicit = application_set(instance, name="bare"), application_set(instance, name="explicit")
    del bare["spec"]["template"]["spec"]["project"]
    explicit["spec"] |= {"goTemplateOptions": [], "syncPolicy": {"preserveResourcesOnDeletion": False}}

    assert 'defaulted spec.goTemplateOptions to ["missingkey=error"]' in cluster.apply(bare, explicit).stderr
    kubectl("label", "applicationset", "older", "-n", instance, "team=shop")

    specs = {
        item["metadata"]["name"]: item["spec"]
        for item in cluster.get("applicationsets", "-n", instance)["items"]
    }
    assert specs["bare"]["syncPolicy"] == {"preserveResourcesOnDeletion": True}
    assert specs["bare"]["template"]["spec"]["project"] == "default"
    assert specs["explicit"] == explicit["spec"]
    assert specs["older"] == application_set(instance, name="older")["spec"]


def test_audit_mode_changes_nothing(cluster, start_webhook, namespace):
    webhook = start_webhook("--mode=audit")
    assert cluster.apply(job(namespace, {QUIET: "true"})).stderr == ""
    assert quiet_templates(cluster.get("job", "task", "-n", namespace)) == [None]
    assert webhook.metric("reviews_total", outcome="would_default") == 1
