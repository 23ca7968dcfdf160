#include <optional>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "document/write.hpp"
#include "kube/listing.hpp"
#include "model/version_records.hpp"
#include "plugin/commands/command.hpp"
#include "plugin/commands/guard/inquiry.hpp"
#include "plugin/commands/options/expansion_options.hpp"
#include "plugin/commands/options/policy_option.hpp"
#include "plugin/report/versions.hpp"
#include "text/unicode.hpp"

namespace appset::plugin {
namespace {

using document::Value;

void print_row(std::ostream& out, std::string_view label, std::string_view value) {
  out << fmt::format("{:<15}{}\n", label, text::printable(value));
}

void print_dates(std::ostream& out, std::string_view label, const std::optional<doctor::Dates>& dates) {
  if (!dates) return;
  print_row(out, label,
            fmt::format("{} to {}", text::format_time(dates->from), text::format_time(dates->until)));
}

void print_guard_status(std::ostream& out, const guard::GuardStatus& guard_status) {
  print_row(out, "Webhook:", describe_state(guard_status));
  if (const auto& likely = guard_status.likely_cause) print_row(out, "  Probably:", likely->text);
  if (const auto& facts = guard_status.facts) {
    print_row(out, "  Version:", facts->version);
    print_row(out, "  Mode:", facts->mode);
    print_dates(out, "  Certificate:", facts->serving);
  }
  print_dates(out, "  CA:", guard_status.authority());
}

/// The Argo CDs of a cluster, or of one installation in files.
struct Followed {
  std::string installation;  ///< Empty for a cluster, and where files hold only one.
  model::VersionsByNamespace versions;
};

void print_followed(std::ostream& out, const std::vector<Followed>& followed) {
  for (const auto& [installation, versions] : followed) {
    for (const auto& [ns, version] : versions)
      print_row(out, "Argo CD:", (installation.empty() ? "" : installation + ": ") + describe(version, ns));
  }
}

Value followed_as_json(const std::vector<Followed>& followed) {
  auto list = Value::list();
  for (const auto& [installation, versions] : followed) {
    auto items = versions_as_json(versions);
    for (auto& item : items.edit_items()) {
      if (!installation.empty()) item.set("installation", installation);
      list.append(std::move(item));
    }
  }
  return list;
}

class Version final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.flag("--client", client_only_, "Only the plugin's version; contact nothing");
    flags.choice("-o,--output", output_, {"text", "json"}, "The format");
    flags.option("--webhook-configuration", configuration_, "NAME",
                 "The name of the webhook's configurations");
    policy_.declare(flags);
    expansion_.declare(flags);
    input_.declare(flags);
  }

  int run(Console& console) override {
    const bool asks_webhook = !client_only_ && input_.uses_cluster();
    if (output_ == "json") {
      auto report = Value::map({{"client", Value::map({{"version", APPSET_VERSION}})}});
      if (asks_webhook) report.set("webhook", as_json(inquire()));
      if (!client_only_) report.set("argocd", followed_as_json(find_versions(console)));
      console.out << to_pretty_json(report);
      return 0;
    }
    print_row(console.out, "Client:", APPSET_VERSION);
    if (asks_webhook) print_guard_status(console.out.flush(), inquire());
    if (!client_only_) print_followed(console.out.flush(), find_versions(console));
    return 0;
  }

 private:
  guard::GuardStatus inquire() const {
    try {
      auto& client = input_.client();
      const auto ns = input_.cluster_namespace();
      return guard::inquire(client, configuration_, ns.empty() ? client.config().ns : ns);
    } catch (const kube::ConfigError& error) {
      return {.cause = error.what()};
    }
  }

  std::vector<Followed> find_versions(Console& console) {
    const auto policy = policy_.load(expansion_.configuration(input_).policy);
    if (!input_.from_files()) return in_cluster(policy);
    expansion_.follow(policy);
    const auto loaded = input_.load_leniently(console, DefaultScope::sets);
    const auto workspace = expansion_.open(input_, loaded, console);
    const auto expansion = workspace->expand(input_, loaded, repository::Builds::parents);
    std::vector<Followed> followed;
    followed.reserve(expansion.installations.size());
    for (const auto& each : expansion.installations)
      followed.push_back({expansion.installations.size() > 1 ? each.name : "", versions_in(each.world)});
    if (followed.empty()) console.print_note("the input holds no object of Argo CD's");
    return followed;
  }

  /// Nothing if there is no cluster to ask, which the webhook's line has said.
  std::vector<Followed> in_cluster(const policy::Policy& policy) const {
    try {
      auto world = kube::list_world(input_.client(), input_.cluster_namespace()).world;
      input_.overrule_version(world);
      set_versions(world, model::Evidence::policy, policy.argocd_versions());
      return {{"", versions_in(world)}};
    } catch (const kube::ConfigError&) {
      return {};
    } catch (const kube::Error&) {
      return {};
    }
  }

  bool client_only_ = false;
  std::string output_ = "text";
  std::string configuration_{guard::default_configuration};
  PolicyOption policy_;
  ExpansionOptions expansion_;
  Input input_;
};

}  // namespace

std::unique_ptr<Command> make_version() {
  return std::make_unique<Version>();
}

}  // namespace appset::plugin
