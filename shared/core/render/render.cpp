#include "render/render.hpp"

#include <utility>

#include <fmt/format.h>

#include "document/depth.hpp"
#include "model/as_stored.hpp"
#include "model/schema.hpp"
#include "render/application_maker.hpp"
#include "render/context.hpp"
#include "render/decode.hpp"
#include "render/generators/generators.hpp"
#include "render/versions.hpp"
#include "text/checkpoint.hpp"
#include "text/unicode.hpp"

namespace appset::render {
namespace {

using document::Path;
using document::Value;

constexpr std::size_t steps_per_failure = 200;
constexpr std::size_t sample_rows = 4096;

/// Runs one piece of work, so that its failure or an unknown value in it does not hide the next piece's.
template <typename Work>
void attempt(Context& context, const Path& path, const Work& work) {
  text::checkpoint();
  try {
    try {
      work();
    } catch (const Abandoned&) {
      context.meter.step(steps_per_failure);
    }
  } catch (const gotemplate::Failure& failure) {
    auto reason = text::printable(failure.error.message);
    if (failure.error.kind == gotemplate::Error::Kind::budget_spent) context.report.stop({path}, reason);
    context.report.add(Unknown{Unknown::Kind::generator, {path}, std::move(reason)});
  }
}

void render_generator(const Value& spec, std::size_t index, const Entry& entry, std::string_view kind,
                      Context& context) {
  const auto path = entry.path / kind;
  attempt(context, path, [&] {
    ApplicationMaker maker(spec, index, kind, context);
    const auto generated = generate(entry, kind, maker.changes_rows(), context);
    maker.expect(generated.rows.size());
    const auto start = context.meter.reading();
    std::size_t made = 0;
    for (const auto& each : generated.rows) {
      attempt(context, path, [&] { maker.make(each.row); });
      if (++made == sample_rows) context.meter.foresee(start, generated.rows.size() / sample_rows - 1);
    }
  });
}

void render_spec(const Value& spec, Context& context) {
  const auto entries = spec["generators"].items();
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const Entry entry{entries[index], Path{"spec", "generators"} / index};
    const auto kinds = kinds_in(entry.value);
    if (kinds.empty()) {
      context.report.begin_generator();
      attempt(context, entry.path, [&] { post_selector(entry, context); });
      context.report.add(Remark{
          Remark::Kind::no_generator, {entry.path}, "this entry holds no generator, so it gives nothing"});
    }
    for (const auto kind : kinds) {
      context.report.begin_generator();
      render_generator(spec, index, entry, kind, context);
    }
  }
}

Result render_for_newest_release(Context& context) {
  const auto& set = context.set;
  const Path path{"spec"};
  const bool prunes = may_prune(context.installation.version);
  const model::Has has_field = [&](const model::Since& since) { return has(since, path, context); };
  try {
    if (nests_deeper_than(set.spec(), document::surely_whole_depth))
      context.report.stop({path},
                          fmt::format("it nests more than {} levels deep", document::surely_whole_depth));
    attempt(context, path, [&] {
      auto [spec, fault] = decode(set.spec(), model::shape_named("SetSpec"), Reader::api_server);
      if (fault) fail_on_type(path, *fault, context);
      if (prunes) prune_set_spec(spec, has_field);
      render_spec(spec, context);
    });
  } catch (const OutOfBudget&) {  // NOLINT(bugprone-empty-catch): the report holds the cause.
  }
  auto result = std::move(context.report).finish(context.meter.budget().steps());
  for (auto& application : result.applications) {
    if (prunes && application.patch) prune_generated_spec(application.built.edit("spec"), has_field);
  }
  return result;
}

}  // namespace

Result render(const model::Object& set, const model::World& world, const Sources& sources,
              const Options& options) {
  Context context{set, world, sources, options};
  auto result = render_for_newest_release(context);
  for (auto older = context.older; older;) {
    Context again{set, world, sources, options, context.installation};
    again.installation.version.newest = older->release;
    keep_what_agrees(result, render_for_newest_release(again), older->path, context.installation.version);
    older = again.older;
  }
  return result;
}

}  // namespace appset::render
