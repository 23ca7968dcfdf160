#include "model/schema_table.hpp"

namespace appset::model {
namespace {

// As of Argo CD v3.5.1.
constexpr RecordText records[] = {
    {"Metadata",
     "name generateName namespace labels:{} annotations:{} finalizers:[] ownerReferences:any uid "
     "resourceVersion generation:int creationTimestamp deletionTimestamp deletionGracePeriodSeconds:int "
     "managedFields:any selfLink"},
    {"Object", "apiVersion kind metadata!:Metadata"},

    {"Application", "+Object spec!:ApplicationSpec status:any operation:any"},
    {"ApplicationSpec",
     "source:Source destination!:Destination project! syncPolicy:SyncPolicy "
     "ignoreDifferences:[IgnoreDifference] info:[NameValue] revisionHistoryLimit?:int sources:[Source] "
     "sourceHydrator:SourceHydrator"},
    {"Destination", "server namespace name"},
    {"NameValue", "name! value!"},
    {"IgnoreDifference",
     "group kind! name namespace jsonPointers:[] jqPathExpressions:[] managedFieldsManagers:[]"},
    {"SyncPolicy",
     "automated:Automated syncOptions:[] retry:Retry managedNamespaceMetadata:NamespaceMetadata"},
    {"Automated", "prune?:bool selfHeal?:bool allowEmpty?:bool enabled?:bool"},
    {"Retry", "limit:int backoff:Backoff refresh:bool"},
    {"Backoff", "duration factor?:int maxDuration"},
    {"NamespaceMetadata", "labels:{} annotations:{}"},

    {"Tools", "helm:Helm kustomize:Kustomize directory:Directory plugin:SourcePlugin"},
    {"Source", "repoURL! path targetRevision +Tools chart ref name tagPrefix"},
    {"Helm",
     "valueFiles:[] parameters:[HelmParameter] releaseName values fileParameters:[HelmFileParameter] version "
     "passCredentials:bool ignoreMissingValueFiles:bool skipCrds:bool valuesObject:any namespace kubeVersion "
     "apiVersions:[] skipTests:bool skipSchemaValidation:bool"},
    {"HelmParameter", "name value forceString:bool"},
    {"HelmFileParameter", "name path"},
    {"Kustomize",
     "namePrefix nameSuffix images:[] commonLabels:{} version commonAnnotations:{} forceCommonLabels:bool "
     "forceCommonAnnotations:bool namespace commonAnnotationsEnvsubst:bool replicas:[KustomizeReplica] "
     "patches:[KustomizePatch] components:[] ignoreMissingComponents:bool labelWithoutSelector:bool "
     "kubeVersion apiVersions:[] labelIncludeTemplates:bool"},
    {"KustomizeReplica", "name! count!:int-or-string"},
    {"KustomizePatch", "path patch target:KustomizeTarget options:{bool}"},
    {"KustomizeTarget", "group version kind name namespace annotationSelector labelSelector"},
    {"Directory", "recurse:bool jsonnet:Jsonnet exclude include disableExtensionFilter:bool"},
    {"Jsonnet", "extVars:[JsonnetVariable] tlas:[JsonnetVariable] libs:[]"},
    {"JsonnetVariable", "+NameValue code:bool"},
    {"SourcePlugin", "name env:[NameValue] parameters:[SourcePluginParameter]"},
    {"SourcePluginParameter", "name string? map?:{} array?:[]"},
    {"SourceHydrator", "drySource!:DrySource syncSource!:SyncSource hydrateTo:HydrateTo"},
    {"DrySource", "repoURL! targetRevision! path! +Tools"},
    {"SyncSource", "targetBranch! path! repoURL"},
    {"HydrateTo", "targetBranch!"},

    {"ApplicationSet", "+Object spec!:SetSpec status:any"},
    {"SetSpec",
     "goTemplate:bool generators!:[Generator] template!:Template syncPolicy:SetSyncPolicy strategy:Strategy "
     "preservedFields:PreservedFields goTemplateOptions:[] applyNestedSelectors:bool "
     "ignoreApplicationDifferences:[IgnoreApplicationDifference] templatePatch?"},
    {"Template", "metadata!:TemplateMetadata spec!:ApplicationSpec"},
    {"TemplateMetadata", "name namespace labels:{} annotations:{} finalizers:[]"},
    {"SetSyncPolicy", "preserveResourcesOnDeletion:bool applicationsSync?"},
    {"Strategy", "type rollingSync:RollingSync deletionOrder"},
    {"RollingSync", "steps:[Step]"},
    {"Step", "matchExpressions:[StepExpression] maxUpdate?:int-or-string"},
    {"StepExpression", "key operator values:[]"},
    {"PreservedFields", "annotations:[] labels:[]"},
    {"IgnoreApplicationDifference", "name jsonPointers:[] jqPathExpressions:[]"},
    {"Selector", "matchLabels:{} matchExpressions:[SelectorExpression]"},
    {"SelectorExpression", "key! operator! values:[]"},

    // Generators stand at three levels. The CRD checks nothing inside an InnerMatrix or an InnerMerge.
    {"TerminalGenerator",
     "list:ListGenerator clusters:ClustersGenerator git:GitGenerator scmProvider:ScmGenerator "
     "clusterDecisionResource:DecisionGenerator pullRequest:PullRequestGenerator plugin:PluginGenerator "
     "selector:Selector"},
    {"NestedGenerator", "+TerminalGenerator matrix:InnerMatrix merge:InnerMerge"},
    {"Generator", "+TerminalGenerator matrix:Matrix merge:Merge"},
    {"Matrix", "generators!:[NestedGenerator] template:Template"},
    {"Merge", "generators!:[NestedGenerator] mergeKeys!:[] template:Template"},
    {"InnerMatrix", "generators!:[TerminalGenerator]"},
    {"InnerMerge", "generators!:[TerminalGenerator] mergeKeys!:[]"},
    {"Polled", "requeueAfterSeconds?:int template:Template values:{}"},
    {"ListGenerator", "elements:[any] template:Template elementsYaml"},
    {"ClustersGenerator", "selector:Selector template:Template values:{} flatList:bool"},
    {"GitGenerator", "repoURL! directories:[GitPath] files:[GitPath] revision! pathParamPrefix +Polled"},
    {"GitPath", "path! exclude:bool"},
    {"DecisionGenerator", "configMapRef! name labelSelector:Selector +Polled"},
    {"PluginGenerator", "configMapRef!:ConfigMapName input:PluginInput +Polled"},
    {"ConfigMapName", "name!"},
    {"PluginInput", "parameters:{any}"},

    {"SecretRef", "secretName! key!"},
    {"ConfigMapRef", "configMapName! key!"},
    {"BasicAuth", "username! passwordRef!:SecretRef"},
    {"BearerToken", "tokenRef!:SecretRef"},
    {"Trust", "insecure:bool caRef:ConfigMapRef"},
    {"BitbucketAuth", "basicAuth:BasicAuth bearerToken:BearerToken"},
    {"ScmGenerator",
     "github:ScmGithub gitlab:ScmGitlab bitbucket:ScmBitbucket bitbucketServer:ScmBitbucketServer "
     "gitea:ScmGitea azureDevOps:ScmAzure awsCodeCommit:ScmCodeCommit filters:[ScmFilter] cloneProtocol "
     "+Polled"},
    {"ScmGithub",
     "organization! api tokenRef:SecretRef appSecretName allBranches:bool excludeArchivedRepos:bool"},
    {"ScmGitlab",
     "group! includeSubgroups:bool api tokenRef:SecretRef allBranches:bool includeSharedProjects?:bool topic "
     "includeArchivedRepos:bool +Trust"},
    {"ScmBitbucket", "owner! user! appPasswordRef!:SecretRef allBranches:bool"},
    {"ScmBitbucketServer", "project! api! allBranches:bool +BitbucketAuth +Trust"},
    {"ScmGitea", "owner! api! tokenRef:SecretRef allBranches:bool insecure:bool excludeArchivedRepos:bool"},
    {"ScmAzure", "organization! api teamProject! accessTokenRef!:SecretRef allBranches:bool"},
    {"ScmCodeCommit", "tagFilters:[TagFilter] role region allBranches:bool"},
    {"TagFilter", "key! value"},
    {"ScmFilter", "repositoryMatch? pathsExist:[] pathsDoNotExist:[] labelMatch? branchMatch?"},
    {"PullRequestGenerator",
     "github:PullGithub gitlab:PullGitlab gitea:PullGitea bitbucketServer:PullBitbucketServer "
     "bitbucket:PullBitbucket azuredevops:PullAzure filters:[PullFilter] continueOnRepoNotFoundError:bool "
     "+Polled"},
    {"PullGithub", "owner! repo! api tokenRef:SecretRef appSecretName labels:[]"},
    {"PullGitlab", "project! api tokenRef:SecretRef labels:[] pullRequestState +Trust"},
    {"PullGitea", "owner! repo! api! tokenRef:SecretRef insecure:bool labels:[]"},
    {"PullBitbucketServer", "project! repo! api! +BitbucketAuth +Trust"},
    {"PullBitbucket", "owner! repo! api +BitbucketAuth"},
    {"PullAzure", "organization! project! repo! api tokenRef:SecretRef labels:[]"},
    {"PullFilter", "branchMatch? targetBranchMatch? titleMatch?"},

    {"AppProject", "+Object spec!:ProjectSpec status:any"},
    {"ProjectSpec",
     "sourceRepos:[] destinations:[Destination] description roles:[ProjectRole] "
     "clusterResourceWhitelist:[ClusterResource] clusterResourceBlacklist:[ClusterResource] "
     "namespaceResourceWhitelist:[GroupKind] namespaceResourceBlacklist:[GroupKind] "
     "orphanedResources:OrphanedResources syncWindows:[SyncWindow] signatureKeys:[SignatureKey] "
     "sourceNamespaces:[] permitOnlyProjectScopedClusters:bool "
     "destinationServiceAccounts:[DestinationServiceAccount] sourceIntegrity:SourceIntegrity"},
    {"ProjectRole", "name! description policies:[] jwtTokens:[JwtToken] groups:[]"},
    {"JwtToken", "iat!:int exp:int id"},
    {"GroupKind", "group! kind!"},
    {"ClusterResource", "+GroupKind name"},
    {"OrphanedResources", "warn?:bool ignore:[OrphanedResource]"},
    {"OrphanedResource", "group kind name"},
    {"SyncWindow",
     "kind schedule duration applications:[] namespaces:[] clusters:[] manualSync:bool timeZone "
     "andOperator:bool description syncOverrun:bool"},
    {"SignatureKey", "keyID!"},
    {"DestinationServiceAccount", "server! namespace defaultServiceAccount!"},
    {"SourceIntegrity", "git!:GitIntegrity"},
    {"GitIntegrity", "policies!:[GitPolicy]"},
    {"GitPolicy", "repos!:[GitPolicyRepository] gpg!:GpgPolicy"},
    {"GitPolicyRepository", "url!"},
    {"GpgPolicy", "mode! keys!:[]"},

    {"ClusterSecret", "+Object type immutable:bool data:ClusterEntries stringData:ClusterEntries"},
    {"ClusterEntries", "name server config project namespaces clusterResources shard"},
    {"ClusterConfig",
     "username password bearerToken tlsClientConfig:TlsConfig awsAuthConfig:AwsAuth "
     "execProviderConfig:ExecProvider disableCompression:bool proxyUrl"},
    {"TlsConfig", "insecure:bool serverName certData keyData caData"},
    {"AwsAuth", "clusterName roleARN profile"},
    {"ExecProvider", "command args:[] env:{} apiVersion installHint provideClusterInfo:bool config:any"},
};

}  // namespace

std::span<const RecordText> schema_table() {
  return records;
}

}  // namespace appset::model
