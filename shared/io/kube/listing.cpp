#include "kube/listing.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include <fmt/format.h>

#include "kube/discovery.hpp"
#include "kube/feeds.hpp"
#include "kube/versions.hpp"
#include "model/installation.hpp"
#include "model/keys.hpp"
#include "model/set_view.hpp"
#include "model/version_records.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::kube {
namespace {

using document::Value;
using model::ObjectPtr;
using model::Role;

struct Kinds {
  std::string_view group;
  std::string_view plurals;
};

// PersistentVolumes, and the kinds in manifests/chart/files/webhooks/validating.yaml.
constexpr Kinds other_kinds[] = {
    {"",
     "configmaps limitranges namespaces persistentvolumeclaims persistentvolumes resourcequotas "
     "serviceaccounts services"},
    {"apps", "daemonsets deployments statefulsets"},
    {"batch", "cronjobs jobs"},
    {"networking.k8s.io", "ingressclasses ingresses networkpolicies"},
    {"rbac.authorization.k8s.io", "clusterrolebindings clusterroles rolebindings roles"},
    {"apiextensions.k8s.io", "customresourcedefinitions"},
    {"policy", "poddisruptionbudgets"},
    {"scheduling.k8s.io", "priorityclasses"},
    {"storage.k8s.io", "storageclasses"},
    {"autoscaling", "horizontalpodautoscalers"},
    {"gateway.networking.k8s.io", "gateways grpcroutes httproutes"},
    {"argoproj.io", "rollouts"},
};

bool is_gap(const Error& error) {
  return error.cause() == Error::Cause::forbidden || error.cause() == Error::Cause::no_resource;
}

/// The listed objects, or the error that kept us from listing them.
struct Attempt {
  std::vector<ObjectPtr> objects;
  std::optional<Error> gap;
};

Attempt attempt(Client& client, const Query& query) {
  const auto slim = [](Value& item) {
    item.edit("metadata").erase("managedFields");
    return true;
  };
  Attempt result;
  try {
    for (auto& item : client.list(query, slim)) {
      result.objects.push_back(std::make_shared<model::Object>(std::move(item)));
    }
  } catch (const Error& error) {
    if (!is_gap(error)) throw;
    result.gap = error;
  }
  return result;
}

std::string in_words(const std::vector<std::string>& namespaces) {
  std::vector<std::string> quoted(namespaces.size());
  std::ranges::transform(namespaces, quoted.begin(), text::quote);
  return text::listed(quoted, "and", 5);
}

class Lister {
 public:
  Lister(Client& client, std::string ns) : client_(client), ns_(std::move(ns)) {
    nearby_ = {ns_, client.config().ns, std::string(model::default_namespace)};
    nearby_.erase("");
  }

  Listing list(std::span<const ObjectPtr> overlay) && {
    for (const auto& object : overlay) {
      if (object->role() == Role::application_set || object->role() == Role::application)
        nearby_.insert(object->ns());
    }
    fill("Argo CD's settings", settings_feeds(""));
    for (auto& instance : listing_.world.namespaces_with(Role::settings)) nearby_.insert(std::move(instance));
    const auto sets_gap = fill("ApplicationSets", {application_set_feed("")});
    fill("Applications", {application_feed("")});
    fill("AppProjects", {project_feed("")});
    fill("cluster and repository Secrets", {secret_feed("")});
    const auto knows_sets = [&](const std::string& ns) {
      return listing_.world.knows(Role::application_set, ns);
    };
    if (ns_.empty() ? std::ranges::none_of(nearby_, knows_sets) : !knows_sets(ns_))
      listing_.sets_unreadable = sets_gap;

    find_versions(client_, listing_.world, argo_namespaces(listing_.world));
    for (const auto& object : overlay) listing_.world.put(object);
    for (const auto& set : listing_.world.all(Role::application_set)) follow(*set);
    return std::move(listing_);
  }

 private:
  /// Lists all of the feeds in a namespace. If one cannot be listed, it keeps nothing and returns the error.
  std::optional<Error> fill_in(const std::string& ns, std::vector<Feed> feeds) {
    std::vector<ObjectPtr> objects;
    for (auto& feed : feeds) {
      feed.query.ns = ns;
      const auto found = attempt(client_, feed.query);
      if (found.gap) return found.gap;
      objects.insert(objects.end(), found.objects.begin(), found.objects.end());
    }
    for (const auto& object : objects) {
      listing_.world.put(object);
      if (ns_.empty() || object->ns() == ns_) listing_.chosen.push_back(object);
    }
    for (const auto role : feeds.front().roles) listing_.world.set_known(role, ns, true);
    return std::nullopt;
  }

  /// Returns the error if the feeds cannot be listed in the chosen namespace.
  std::optional<Error> fill(std::string_view what, const std::vector<Feed>& feeds) {
    auto gap = fill_in("", feeds);
    if (!gap) return gap;
    if (gap->cause() == Error::Cause::no_resource) {
      listing_.gaps.emplace_back(gap->what());
      return gap;
    }
    std::vector<std::string> readable;
    for (const auto& ns : nearby_) {
      auto gap_here = fill_in(ns, feeds);
      if (!gap_here) readable.push_back(ns);
      if (ns == ns_) gap = std::move(gap_here);
    }
    listing_.gaps.push_back(
        readable.empty() ? fmt::format("{} are unknown: you may not list them", what)
                         : fmt::format("{} are unknown outside {}: you may not list them in all namespaces",
                                       what, in_words(readable)));
    return gap;
  }

  /// Fetches what the generators name, which may be nested in others.
  void follow(const model::Object& set) {
    for (const auto& entry : model::SetView(set).generator_entries()) {
      if (const auto name = entry.generator("plugin")["configMapRef"]["name"].text(); !name.empty()) {
        config_map(installation_for(listing_.world, set.ns()).ns, name);
      }
      if (const auto name = entry.generator("clusterDecisionResource")["configMapRef"].text();
          !name.empty()) {
        if (!fetch_decisions(installation_for(listing_.world, set.ns()).ns, name))
          listing_.has_decisions = false;
      }
    }
  }

  /// Null if there is no such ConfigMap, and nothing if we cannot tell.
  std::optional<ObjectPtr> config_map(const std::string& ns, std::string_view name) {
    const model::ObjectKey key{"", "ConfigMap", ns, std::string(name)};
    if (auto known = listing_.world.find(key)) return known;
    // A matrix fills in such a name only while it renders.
    if (text::contains(name, "{{")) return std::nullopt;
    const auto [asked, is_new] = config_maps_.try_emplace(key);
    if (!is_new) return asked->second;
    try {
      auto found = client_.get(resources::config_maps, ns, name);
      asked->second = found ? std::make_shared<model::Object>(std::move(*found)) : nullptr;
      if (found) listing_.world.put(*asked->second);
    } catch (const Error& error) {
      if (!is_gap(error) && error.cause() != Error::Cause::rejected) throw;
      listing_.gaps.push_back(fmt::format("a generator's ConfigMap is unknown: {}", error.what()));
    }
    return asked->second;
  }

  /// Returns whether the World now has all that there is.
  bool fetch_decisions(const std::string& ns, std::string_view config_map_name) {
    const auto found = config_map(ns, config_map_name);
    if (!found || !*found) return found.has_value();
    const auto& data = (*found)->root()["data"];
    const Query query{{std::string(data["apiVersion"].text()), "", std::string(data["kind"].text())}, ns};
    // Argo CD fails on such a ConfigMap without looking further.
    if (query.resource.group().empty() || query.resource.plural.empty()) return true;
    if (!decisions_asked_.insert(query.resource.path(ns)).second) return true;
    const auto decisions = attempt(client_, query);
    for (const auto& object : decisions.objects) {
      if (!listing_.world.find(object->key())) listing_.world.put(object);
    }
    if (!decisions.gap || decisions.gap->cause() == Error::Cause::no_resource) return true;
    listing_.gaps.push_back(fmt::format("{} are unknown: you may not list them", query.describe()));
    return false;
  }

  Client& client_;
  std::string ns_;
  std::set<std::string> nearby_;
  Listing listing_;
  std::map<model::ObjectKey, std::optional<ObjectPtr>> config_maps_;
  std::set<std::string> decisions_asked_;
};

std::vector<Query> other_queries(Client& client, const std::string& ns) {
  // Ordinary Secrets are never fetched. These may have a misspelt type.
  std::vector<Query> queries{
      {resources::secrets, ns, fmt::format("{0},{0} notin (cluster,repository)", model::keys::secret_type)}};
  Discovery discovery(client);
  for (const auto& [group, plurals] : other_kinds) {
    for (const auto plural : text::split(plurals, ' ')) {
      const auto resource = discovery.find(group, plural);
      if (resource && (resource->namespaced || ns.empty())) queries.push_back({*resource, ns});
    }
  }
  return queries;
}

}  // namespace

Listing list_world(Client& client, const std::string& ns, std::span<const ObjectPtr> overlay) {
  return Lister(client, ns).list(overlay);
}

bool list_other_kinds(Client& client, const std::string& ns, Listing& listing) {
  const auto queries = other_queries(client, ns);
  std::vector<std::string> unread;
  for (const auto& query : queries) {
    const auto found = attempt(client, query);
    if (found.gap) unread.push_back(query.resource.plural);
    std::ranges::copy_if(found.objects, std::back_inserter(listing.chosen),
                         [](const ObjectPtr& object) { return object->role() != Role::settings; });
  }
  if (!unread.empty()) {
    listing.gaps.push_back(fmt::format("{} are unknown: you may not list them in {}",
                                       text::listed(unread, "and", 6),
                                       ns.empty() ? "all namespaces" : text::quote(ns)));
  }
  return unread.size() < queries.size();
}

}  // namespace appset::kube
