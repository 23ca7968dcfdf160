# AppSet Guard's checks of annotations, for OPA. annotations.yaml has the same in CEL.
package system

prefix := "argocd.argoproj.io/"

known := {
	"application-set-refresh", "client-side-apply-migration-manager", "compare-options", "deletion-approved",
	"hook", "hook-delete-policy", "hydrate", "ignore-default-links", "ignore-healthcheck",
	"ignore-resource-updates", "installation-id", "managed-by-url", "manifest-generate-paths", "refresh",
	"skip-reconcile", "sync-options", "sync-wave", "tracking-id",
}

hooks := {"PreSync", "Sync", "PostSync", "SyncFail", "PreDelete", "PostDelete", "Skip"}

booleans := {"1", "t", "T", "true", "True", "TRUE", "0", "f", "F", "false", "False", "FALSE"}

choices := {
	"hook-delete-policy": {"BeforeHookCreation", "HookSucceeded", "HookFailed"},
	"ignore-healthcheck": {"true", "false"},
	"compare-options": {
		"IgnoreExtraneous", "ServerSideDiff=true", "ServerSideDiff=false",
		"IncludeMutationWebhook=true", "IncludeMutationWebhook=false",
	},
	"sync-options": {
		"Prune=false", "Prune=confirm", "Prune=true", "Delete=false", "Delete=confirm", "Delete=true",
		"PruneLast=true", "PruneLast=false", "Validate=false", "Validate=true", "Replace=true", "Replace=false",
		"SkipDryRunOnMissingResource=true", "SkipDryRunOnMissingResource=false",
		"ServerSideApply=true", "ServerSideApply=false", "Force=true", "Force=false",
	},
}

written contains input.request.object.metadata.annotations

written contains input.request.object.spec.template.metadata.annotations

# Argo CD's annotations, without the prefix. A templated value cannot be judged here.
entries contains [name, value] if {
	some annotations in written
	some key, value in annotations
	startswith(key, prefix)
	not contains(value, "{{")
	name := trim_prefix(key, prefix)
}

errors contains sprintf("%q is not a whole number", [value]) if {
	some ["sync-wave", value] in entries
	not regex.match(`^[+-]?[0-9]+$`, value)
}

errors contains sprintf("%q is not a hook type", [item]) if {
	some ["hook", value] in entries
	some item in split(value, ",")
	not trim_space(item) in hooks
}

errors contains sprintf("%q is not a boolean", [value]) if {
	some [name, value] in entries
	name in {"ignore-resource-updates", "ignore-default-links", "skip-reconcile"}
	not value in booleans
}

warnings contains sprintf("nothing reads %s%s", [prefix, name]) if {
	some [name, _] in entries
	not name in known
}

warnings contains sprintf("%s does not take %q", [name, item]) if {
	some [name, value] in entries
	allowed := choices[name]
	some item in split(value, ",")
	not trim_space(item) in allowed
}

warnings contains sprintf("%q is not a tracking id", [value]) if {
	some ["tracking-id", value] in entries
	not regex.match(`^[^:]*:[^:/]*/[^:/]*:[^/]*/[^/]*$`, value)
}

main := {
	"apiVersion": "admission.k8s.io/v1",
	"kind": "AdmissionReview",
	"response": {
		"uid": input.request.uid,
		"allowed": count(errors) == 0,
		"status": {"message": concat("; ", errors)},
		"warnings": warnings,
	},
}
