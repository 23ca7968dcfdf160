#include "repository/build/builder.hpp"

#include <algorithm>
#include <utility>
#include <variant>

#include <fmt/format.h>

#include "manifests/directory.hpp"
#include "manifests/resources.hpp"
#include "manifests/tracking.hpp"
#include "redact/redactor.hpp"
#include "repository/build/blame.hpp"
#include "repository/build/memo.hpp"
#include "repository/build/planner.hpp"
#include "repository/build/runner.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::repository {
namespace {

using document::Value;
using manifests::Error;
using manifests::Problem;
using manifests::Result;
using manifests::Tool;

/// Turns one source's documents into resources of a result.
struct Collector {
  const Request& request;
  const Plan& plan;
  std::size_t source_index;
  bool adds_tracking;
  Result& result;

  void add(document::Document document, const std::string& file,
           const std::shared_ptr<const document::Source>& text = nullptr) const {
    try {
      for (auto& resource : manifests::unwrap_list(std::move(document))) {
        if (adds_tracking) {
          manifests::add_tracking(resource.root, request.variables.instance_name,
                                  request.variables.destination_namespace, request.settings);
        }
        result.resources.push_back(
            {std::make_shared<model::Object>(std::move(resource), "", text), plan.tool, source_index, file});
      }
    } catch (Error& error) {
      error.problem.file = file;
      throw;
    }
  }

  void add_directory() const {
    const auto most_bytes = request.settings.most_directory_bytes();
    std::size_t size = 0;
    for (const auto& [repository, path] : plan.manifest_files) {
      const auto bytes = content_of(repository->read(path));
      const auto text = std::make_shared<document::Source>(repository->name_of(path), text::decode(bytes));
      if (manifests::has_skip_marker(text->text())) continue;
      size += bytes.size();
      if (most_bytes != 0 && size > most_bytes) {
        throw Error(Problem::Kind::build_failed,
                    fmt::format("the directory's manifests are over Argo CD's limit of {} bytes", most_bytes),
                    {"path"});
      }
      try {
        for (auto& document : manifests::read_manifest_file(path, text->text()))
          add(std::move(document), text->name(), text);
      } catch (Error& error) {
        error.problem.file = text->name();
        throw;
      }
    }
  }

  void add_output(ToolOutput output) const {
    if (!output.error.empty()) throw Error(problem_for(output.error, request, plan));
    for (auto& [value, name] : output.documents) {
      const auto* file = plan.tool == Tool::helm ? template_named(name, *plan.inputs) : nullptr;
      add({std::move(value), {}}, file ? file->name() : "");
    }
  }
};

Result finished(Result result, const Value& application) {
  if (result.outcome() == manifests::Outcome::failed) {
    result.resources.clear();
    std::erase_if(result.problems, [](const Problem& problem) { return !problem.is_failure(); });
  }
  if (result.problems.empty()) return result;
  const redact::Redactor redactor(application);
  for (auto& problem : result.problems) problem.message = text::printable(redactor.text(problem.message));
  return result;
}

/// Whether a value file or a file parameter may lie outside the source's repository.
bool names_other_places(const Value& helm) {
  const auto is_elsewhere = [](const Value& file) {
    return (file.is_map() ? file["path"] : file).text().find_first_of("$:") != std::string_view::npos;
  };
  return std::ranges::any_of(helm["valueFiles"].items(), is_elsewhere) ||
         std::ranges::any_of(helm["fileParameters"].items(), is_elsewhere);
}

/// The settings under which a person's own build may do all that is safe.
const manifests::Settings& local_settings() {
  static const manifests::Settings settings = [] {
    const auto data =
        Value::map({{"kustomize.buildOptions",
                     "--enable-helm --enable-alpha-plugins --load-restrictor LoadRestrictionsNone"}});
    return manifests::Settings({.settings = std::make_shared<model::Object>(Value::map({{"data", data}}))},
                               true);
  }();
  return settings;
}

}  // namespace

struct Builder::State {
  State(Repositories& its_repositories, Charts& charts, Settings given)
      : repositories(its_repositories),
        settings(std::move(given)),
        capabilities{settings.kube_version, settings.api_versions},
        planner(repositories, &charts),
        reach_planner(repositories, nullptr),
        runner(std::make_shared<Runner>(settings.cache, settings.timeout, settings.print_note)) {}

  /// Why the repository is out of reach, if the Application reads nothing else; otherwise empty. Thousands
  /// may name the same, and none of them needs a plan.
  std::string why_absent(const Value& spec) {
    const auto& source = spec["source"];
    const auto url = source["repoURL"].text();
    if (spec.find("sources") || spec.find("sourceHydrator") || source.find("chart") ||
        names_other_places(source["helm"]) || url.empty() || url.starts_with("oci://"))
      return {};
    const std::pair<std::string, std::string> key(url, source["targetRevision"].text());
    return absences.get(key, [&]() -> std::string {
      const auto answer = repositories.source(key.first, key.second);
      const auto* unavailable = std::get_if<render::Unavailable>(&answer);
      if (!unavailable) return {};
      return text::printable(redact::Redactor(Value::map({{"repoURL", url}})).text(unavailable->reason));
    });
  }

  /// Calls `visit` with each source that gives resources, and its index. Throws Error if the spec is invalid.
  template <typename Visit>
  void for_each_source(const model::Object& application, const model::Installation& argo,
                       const Visit& visit) {
    const manifests::Settings argo_settings(argo, settings.settings_are_complete);
    const auto sources = manifests::sources_of(application);
    const auto project = application.spec()["project"].text();
    for (std::size_t index = 0; index < sources.size(); ++index) {
      const auto& source = sources[index];
      if (source.is_only_a_ref()) continue;
      Request request{source, sources, argo_settings, capabilities, application.name()};
      request.variables = {
          .instance_name = manifests::instance_name(application, argo.ns),
          .destination_namespace = std::string(application.spec()["destination"]["namespace"].text()),
          .project = std::string(project.empty() ? "default" : project),
          .repo_url = source.text("repoURL"),
          .path = source.text("path"),
          .target_revision = source.text("targetRevision")};
      visit(request, index);
    }
  }

  Request request_for(const LocalSource& local) const {
    static const std::vector<manifests::Source> no_others;
    auto source = Value::map({{"path", local.path}});
    for (const auto& file : local.value_files)
      source.edit("helm").edit("valueFiles").append("/" + text::replace_all(file, "$", "$$"));
    Request request{{std::move(source), {}}, no_others, local_settings(), capabilities, "release-name"};
    request.variables.destination_namespace = local.ns;
    request.repository = local.repository;
    return request;
  }

  void carry_out(const Collector& collector, Runner::Cache cache) {
    const auto& plan = collector.plan;
    auto& resources = collector.result.resources;
    auto problems = plan.inputs->problems();
    const auto earlier = resources.size();
    try {
      const bool fails = std::ranges::any_of(problems, &Problem::is_failure);
      if (!fails) collector.add_directory();
      if (!fails && !plan.arguments.empty()) {
        if (!settings.runs_tools)
          throw Error(Problem::Kind::missing_tool, "it is not built, because of --no-build");
        collector.add_output(runner->run(plan, collector.request.settings, cache));
      }
    } catch (const Error& error) {
      resources.resize(earlier);
      if (!plan.is_partial || !error.problem.is_failure()) problems.push_back(error.problem);
    }
    for (auto& problem : problems) {
      problem.field = collector.request.source.field / problem.field;
      collector.result.problems.push_back(std::move(problem));
    }
  }

  Result build(const model::Object& application, const model::Installation& argo, Runner::Cache cache) {
    Result result;
    try {
      if (auto reason = why_absent(application.spec()); !reason.empty()) {
        const auto field = manifests::sources_of(application).front().field / "repoURL";
        return {.problems = {{Problem::Kind::not_in_input, std::move(reason), field}}};
      }
      for_each_source(application, argo, [&](Request& request, std::size_t index) {
        const auto plan = planner.plan(request);
        carry_out({request, plan, index, true, result}, cache);
      });
    } catch (Error& error) {
      result.problems.push_back(std::move(error.problem));
    }
    return finished(std::move(result), application.root());
  }

  Repositories& repositories;
  Settings settings;
  manifests::Capabilities capabilities;
  Planner planner;
  Planner reach_planner;
  std::shared_ptr<Runner> runner;
  Memo<std::pair<std::string, std::string>, std::string> absences;
};

Builder::Builder(Repositories& repositories, Charts& charts, Settings settings)
    : state_(std::make_unique<State>(repositories, charts, std::move(settings))) {}

Builder::~Builder() = default;

void Builder::share_tools_with(const Builder& other) {
  state_->runner = other.state_->runner;
}

Result Builder::build(const model::Object& application, const model::Installation& argo) {
  return state_->build(application, argo, Runner::Cache::use);
}

Result Builder::rebuild(const model::Object& application, const model::Installation& argo) {
  return state_->build(application, argo, Runner::Cache::bypass);
}

Reach Builder::reach(const model::Object& application, const model::Installation& argo) {
  // Its spec, which is compared anyway, says all that is known of it.
  if (!state_->why_absent(application.spec()).empty()) return {.digest = "absent"};
  Inputs all;
  try {
    state_->for_each_source(application, argo, [&](Request& request, std::size_t /*index*/) {
      all.add(state_->reach_planner.plan(request).inputs);
    });
  } catch (Error& error) {
    all.report(std::move(error.problem));
  }
  return all.reach();
}

Result Builder::build(const LocalSource& source) {
  auto request = state_->request_for(source);
  const auto plan = state_->planner.plan_local(request, source.tool);
  Result result;
  state_->carry_out({request, plan, 0, false, result}, Runner::Cache::use);
  for (auto& problem : result.problems) problem.field = {};
  return finished(std::move(result), {});
}

Reach Builder::reach(const LocalSource& source) {
  auto request = state_->request_for(source);
  return state_->reach_planner.plan_local(request, source.tool).inputs->reach();
}

}  // namespace appset::repository
