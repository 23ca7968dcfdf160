"""Sets are judged by what they would generate."""

from objects import application_set


def listing(*names):
    return {"list": {"elements": [{"name": name} for name in names]}}


def test_a_set_is_refused_for_the_names_that_it_would_generate(cluster, webhook, instance):
    refused = cluster.apply(application_set("shop", instance, listing("dev", "EU_West")), check=False)

    assert "invalid-name" in refused.stderr
    assert "spec.template.metadata.name" in refused.stderr
    assert '"shop-EU_West" has a capital letter' in refused.stderr
    assert cluster.get("applicationsets", "-n", instance)["items"] == []


def test_an_edit_that_repeats_a_name_is_refused(cluster, webhook, instance):
    cluster.apply(application_set("shop", instance, listing("dev", "prod")))
    refused = cluster.apply(application_set("shop", instance, listing("dev", "prod", "dev")), check=False)

    assert 'several rows give the name "shop-dev"' in refused.stderr


def test_a_template_that_never_ends_is_unknown_and_is_not_refused(cluster, webhook, instance):
    costly = application_set("shop", instance, listing("dev"))
    costly["spec"]["goTemplate"] = True
    endless = "{{ range until 9999 }}{{ range until 9999 }}{{ end }}{{ end }}"
    costly["spec"]["template"]["metadata"]["name"] = "shop" + endless
    cluster.apply(costly)

    assert len(cluster.get("applicationsets", "-n", instance)["items"]) == 1
    assert webhook.metric("reviews_total", outcome="failed") == 0
