#include <cstdint>
#include <string>
#include <string_view>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "render/render.hpp"
#include "tests/support/objects.hpp"
#include "text/strings.hpp"

namespace appset::render {
namespace {

constexpr std::string_view set_text = R"(
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: fleet}
spec:
  goTemplate: GO
  generators: [GENERATOR]
  template:
    metadata:
      name: '{{.app}}-{{.name}}'
      labels: {app: '{{.app}}', team: platform}
    spec:
      project: default
      source: {repoURL: 'https://git.example.com/deploy.git', targetRevision: main, path: 'apps/{{.app}}'}
      destination: {server: '{{.server}}', namespace: '{{.app}}'}
      syncPolicy: {automated: {prune: true}}
)";

std::string set_with(const std::string& generator, bool go_template) {
  const auto set = text::replace_all(set_text, "GO", go_template ? "true" : "false");
  return text::replace_all(go_template ? set : text::replace_all(set, "{{.", "{{"), "GENERATOR", generator);
}

std::string list_of(std::int64_t entries, std::string_view more_fields = {}) {
  std::string elements;
  for (std::int64_t index = 0; index < entries; ++index)
    elements += fmt::format("{{app: app-{}{}}}, ", index, more_fields);
  return fmt::format("{{list: {{elements: [{}]}}}}", elements);
}

void measure(benchmark::State& state, const std::string& yaml, std::int64_t applications) {
  const auto objects = support::objects_in(yaml);
  const auto world = model::World::from_files(objects);
  for ([[maybe_unused]] const auto iteration : state) {
    const auto result = render(*objects.front(), world);
    if (std::ssize(result.applications) != applications) state.SkipWithError("the set did not render");
  }
  state.SetItemsProcessed(state.iterations() * applications);
}

void list(benchmark::State& state, bool go_template) {
  const auto generator = list_of(state.range(0), ", name: edge, server: 'https://edge.example.com'");
  measure(state, set_with(generator, go_template), state.range(0));
}

void patched_list(benchmark::State& state) {
  const auto generator = list_of(state.range(0), ", name: edge, server: 'https://edge.example.com'");
  const auto* patch = "  templatePatch: 'metadata: {annotations: {owner: team-{{.app}} }}'\n";
  measure(state, set_with(generator, true) + patch, state.range(0));
}

void matrix(benchmark::State& state, bool go_template) {
  const auto generator = fmt::format(
      "{{matrix: {{generators: [{{clusters: {{selector: {{matchLabels: {{env: prod}}}}}}}}, {}]}}}}",
      list_of(10));
  auto yaml = set_with(generator, go_template);
  for (std::int64_t index = 0; index < state.range(0); ++index) {
    yaml += support::cluster_secret(fmt::format("cluster-{}", index), "env: prod, region: eu");
  }
  measure(state, yaml, state.range(0) * 10);
}

BENCHMARK_CAPTURE(list, go, true)->Arg(100)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(list, plain, false)->Arg(100)->Unit(benchmark::kMicrosecond);
BENCHMARK(patched_list)->Arg(100)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(matrix, go, true)->Arg(1'000)->Arg(10'000)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(matrix, plain, false)->Arg(1'000)->Arg(10'000)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace appset::render

BENCHMARK_MAIN();
