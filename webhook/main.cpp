#include <algorithm>
#include <chrono>
#include <exception>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "certs/folder.hpp"
#include "model/names.hpp"
#include "text/strings.hpp"
#include "text/time.hpp"
#include "text/unicode.hpp"
#include "webhook/serve.hpp"
#include "webhook/telemetry/log.hpp"

namespace {

using namespace appset;
using webhook::Mode;
using webhook::log::Level;

constexpr int bad_input = 2;

struct CertsOptions {
  std::string out;
  std::vector<std::string> hosts = {"appset-guard.appset-guard.svc"};
  unsigned days = 365;
};

template <typename Value, typename Use>
CLI::Option* add_choice(CLI::App& command, const std::string& flag,
                        const std::map<std::string, Value>& choices, Use use, const std::string& help) {
  const auto chosen = [=](const std::string& name) { use(choices.at(name)); };
  return command.add_option_function<std::string>(flag, chosen, help)->check(CLI::IsMember(choices));
}

CLI::Option* add_duration(CLI::App& command, const std::string& flag, std::chrono::seconds& value,
                          const std::string& help) {
  const auto assign = [&value, flag](const std::string& written) {
    const auto parsed = text::parse_duration(written);
    if (!parsed || *parsed < std::chrono::seconds(1))
      throw CLI::ValidationError(flag, "expected a duration of a second or more, such as 5m or 720h");
    value = std::chrono::floor<std::chrono::seconds>(*parsed);
  };
  const auto hours = std::chrono::floor<std::chrono::hours>(value);
  return command.add_option_function<std::string>(flag, assign, help)
      ->type_name("DURATION")
      ->default_str(hours == value ? fmt::format("{}h", hours.count()) : text::format_age(value));
}

// Checks --argocd-namespace. Listing in an invalid namespace succeeds with no items, which would look like an
// empty Argo CD instance.
std::string namespace_complaint(const std::string& name) {
  const auto fault = model::namespace_fault(name);
  return fault ? fmt::format("{} is no namespace: it {}", text::quote(name), *fault) : "";
}

void add_certificate_flags(CLI::App& command, webhook::CertificateSettings& settings) {
  const auto add = [&](const std::string& flag, auto& value, const std::string& type,
                       const std::string& help) {
    return command.add_option(flag, value, help)->type_name(type);
  };
  auto* pair =
      add("--tls-cert", settings.tls_cert, "FILE", "The certificate and its chain; reloaded on change");
  pair->needs(add("--tls-key", settings.tls_key, "FILE", "Its private key")->needs(pair));
  auto* secret = add("--certificate-secret", settings.secret, "NAME",
                     "Manage the certificates, and keep their CA in this Secret")
                     ->excludes(pair);
  add("--namespace", settings.ns, "NAME",
      "The namespace of the Secret, the Service and the Deployment, if not the Pod's or the kubeconfig's");
  add("--service", settings.service, "NAME", "The certificate is for SERVICE.NAMESPACE.svc")
      ->capture_default_str()
      ->needs(secret);
  add("--certificate-host", settings.more_hosts, "NAME", "Another DNS name or IP address; may be repeated")
      ->needs(secret);
  add("--webhook-configuration", settings.configuration, "NAME",
      "The two configurations whose caBundle and private entries are set")
      ->capture_default_str();
  auto& schedule = settings.schedule;
  add_duration(command, "--certificate-lifetime", schedule.serving_lifetime,
               "How long a serving certificate lasts")
      ->needs(secret);
  add_duration(command, "--ca-lifetime", schedule.authority_lifetime, "How long a CA lasts")->needs(secret);
  add_duration(command, "--ca-overlap", schedule.overlap, "How long a new CA is trusted before it signs")
      ->needs(secret);
  add("--client-ca", settings.client_ca, "FILE",
      "Require a client certificate from these CAs; reloaded on change");
  add("--client-name", settings.client_names, "CN",
      "A common name that the client certificate may have; may be repeated");
}

void add_entry_flags(CLI::App& command, webhook::EntrySettings& settings) {
  auto* enabled = command
                      .add_flag(std::string(webhook::private_entries_flag), settings.enabled,
                                "Have the API server call secret paths, and answer reviews on no others")
                      ->disable_flag_override();
  command
      .add_option("--deployment", settings.deployment,
                  "The webhook's Deployment, whose rollout private entries wait for")
      ->type_name("NAME")
      ->capture_default_str()
      ->needs(enabled);
  add_duration(command, "--private-path-lifetime", settings.lifetime, "How often the secret paths change")
      ->needs(enabled);
}

void add_rollout_flags(CLI::App& command, webhook::RolloutSettings& settings) {
  command.add_flag("--requeue-stale-entries", settings.requeue,
                   "Requeue sets whose rollout is stalled on a stale entry");
  command
      .add_option("--rollout-patience-seconds", settings.patience_seconds,
                  "How long nothing may move before that is a stall")
      ->capture_default_str();
  command
      .add_option("--rollout-interval-seconds", settings.interval_seconds,
                  "The time between surveys of the rollouts")
      ->check(CLI::Range(1, 3600))
      ->capture_default_str();
}

CLI::App* add_serve(CLI::App& app, webhook::ServeOptions& options) {
  auto* command = app.add_subcommand("serve", "Answer the API server's admission reviews");
  options.threads = std::clamp(std::thread::hardware_concurrency(), 2U, 8U);
  command->add_option("--listen", options.listen, "Where to serve HTTPS")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  command->add_option("--policy", options.policy, "The policy; reloaded on change")->type_name("FILE");
  add_choice<Mode>(
      *command, "--mode", {{"audit", Mode::audit}, {"warn", Mode::warn}, {"enforce", Mode::enforce}},
      [&options](Mode mode) { options.mode = mode; }, "Only record faults, warn of them, or deny errors")
      ->default_str("enforce");
  command->add_option("--state", options.state, "Take the other objects from files, not from a cluster")
      ->type_name("PATH");
  command->add_option("--kubeconfig", options.kubeconfig, "The cluster to watch, if not the Pod's own")
      ->type_name("FILE")
      ->excludes("--state");
  command
      ->add_option("--argocd-namespace", options.argo_namespaces,
                   "Where Argo CD is, if not wherever its ConfigMaps are; may be repeated")
      ->type_name("NAME")
      ->check(namespace_complaint)
      ->excludes("--state");
  command
      ->add_option("--metrics-listen", options.metrics_listen,
                   "Where to serve /metrics and the probes, over plain HTTP")
      ->type_name("HOST:PORT");
  command->add_flag("--metrics-name-objects", options.metrics_name_objects,
                    "Label metrics with the names of tenants' sets and namespaces");
  command
      ->add_option("--threads", options.threads,
                   "How many threads serve connections; by default one a core, from 2 to 8")
      ->check(CLI::Range(1, 256));
  command
      ->add_option("--request-memory-mib", options.request_memory_mib,
                   "The memory for all requests together; at least 32")
      ->check(CLI::Range(32, 1 << 20))
      ->capture_default_str();
  command->add_option("--drain-seconds", options.drain_seconds, "How long to go on serving after SIGTERM")
      ->check(CLI::Range(0, 3600))
      ->capture_default_str();
  add_choice<Level>(
      *command, "--log-level",
      {{"debug", Level::debug}, {"info", Level::info}, {"warning", Level::warning}, {"error", Level::error}},
      webhook::log::set_level, "At debug, every review is logged")
      ->default_str("info");
  add_certificate_flags(*command, options.certificates);
  add_entry_flags(*command, options.entries);
  command->add_flag("--no-marks", options.no_marks,
                    "Write no annotation on Applications whose loss is refused. Before Argo CD 3.5, a small "
                    "deletion may then wait for good");
  add_rollout_flags(*command, options.rollouts);
  return command;
}

void add_certs(CLI::App& app, CertsOptions& options) {
  auto* command =
      app.add_subcommand("certs", "Make a CA and a serving certificate, or renew the certificate");
  command->add_option("--out", options.out, "The folder for ca.crt, ca.key, tls.crt and tls.key")
      ->type_name("DIR")
      ->required();
  command->add_option("--host", options.hosts, "A DNS name or IP address to be served; may be repeated")
      ->type_name("NAME")
      ->capture_default_str();
  command->add_option("--days", options.days, "How long the serving certificate lasts")
      ->check(CLI::Range(1, 36500))
      ->capture_default_str();
}

int run_serve(const webhook::ServeOptions& options) {
  try {
    webhook::serve(options, APPSET_VERSION);
    return 0;
  } catch (const std::exception& error) {
    webhook::log::error("cannot start", {{"cause", error.what()}});
    return bad_input;
  }
}

int run_certs(const CertsOptions& options) {
  try {
    const auto issued =
        certs::issue_into(options.out, options.hosts, text::now(), std::chrono::days(options.days));
    fmt::print("{}: wrote tls.crt and tls.key for {}, valid until {}, signed by {} ca.crt\n",
               text::printable(options.out), text::listed(options.hosts), text::format_time(issued.expiry),
               issued.new_authority ? "a new" : "the existing");
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", text::printable(error.what()));
    return bad_input;
  }
}

}  // namespace

int main(int argc, char** argv) {
  CLI::App app("The admission webhook for Argo CD ApplicationSets and annotations.", "appset-guard");
  app.set_version_flag("--version", "appset-guard " APPSET_VERSION);
  app.require_subcommand(0, 1);
  webhook::ServeOptions serve_options;
  CertsOptions certs_options;
  const auto* serve = add_serve(app, serve_options);
  add_certs(app, certs_options);
  try {
    app.parse(argc, argv);
    // Checked here, because CLI11's own check would not name a misspelt subcommand.
    if (app.get_subcommands().empty()) throw CLI::RequiredError("A subcommand, serve or certs,");
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : bad_input;
  }
  return serve->parsed() ? run_serve(serve_options) : run_certs(certs_options);
}
