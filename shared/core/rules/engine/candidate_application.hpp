#pragma once

#include <string_view>
#include <vector>

#include "document/path.hpp"
#include "model/object.hpp"
#include "render/result.hpp"

namespace appset::rules {

/// As much of a string as is known: all of it, or only how it starts.
struct Known {
  std::string_view text;
  bool is_whole = true;
};

/// A generator's template, merged and patched as Argo CD would, but with its placeholders still in it.
struct UnrenderedApplication {
  render::Application application;
  /// Whether it stands for Applications that may exist now, and not only for ones that may be generated
  /// later.
  bool hides_applications;
  /// It stands for templates that were too many or too large to look at, so nothing of it is known.
  bool past_limit = false;
};

/// An Application that restrictions apply to: a hand-written one, one that a set generates, or an unrendered
/// one for those that it may yet generate. It refers to the object and the rendering that it came from.
class CandidateApplication {
 public:
  explicit CandidateApplication(const model::Object& application)
      : written_(&application), root_(&application.root()) {}
  CandidateApplication(const model::Object& set, const render::Application& generated)
      : written_(&set), root_(&generated.object()), generated_(&generated) {}
  CandidateApplication(const model::Object& set, const UnrenderedApplication& unrendered)
      : written_(&set),
        root_(&unrendered.application.object()),
        generated_(&unrendered.application),
        unrendered_(&unrendered) {}

  const document::Value& root() const { return *root_; }
  std::string_view name() const { return root()["metadata"]["name"].text(); }
  bool is_rendered() const { return generated_ && !unrendered_; }
  bool may_exist() const { return !unrendered_ || unrendered_->hides_applications; }

  /// The string at a path. One that is absent reads as empty.
  Known string_at(const document::Path& path) const;
  /// Whether a patch that depends on unknown parameters is yet to be applied. Whatever its text says, a
  /// parameter can make it write any field but the project.
  bool awaits_patch(const document::Path& path) const;
  /// Whether the map or list there may turn out to hold other keys or items.
  bool is_open(const document::Path& path) const;
  /// The path in the judged object that gives the value at `path`.
  document::Path origin_of(const document::Path& path) const;
  /// Each map with a `repoURL`: of `source`, `sources` and `sourceHydrator`.
  std::vector<document::Path> sources() const;

 private:
  bool patch_may_write(const document::Path& path) const;

  const model::Object* written_;
  const document::Value* root_;
  const render::Application* generated_ = nullptr;
  const UnrenderedApplication* unrendered_ = nullptr;
};

/// The limit that stopped the rendering, with its place and reason, or null.
const render::Unknown* stopped_at_limit(const render::Result& rendering);

/// Whether Argo CD may generate Applications that the rendering does not list.
bool may_hide_applications(const render::Result& rendering);

/// One for each generator that gave no Applications, or perhaps not all.
std::vector<UnrenderedApplication> unrendered_applications_of(const model::Object& set,
                                                              const render::Result& rendering);

}  // namespace appset::rules
