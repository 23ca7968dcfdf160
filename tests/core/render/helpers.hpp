#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "render/render.hpp"

namespace appset::render {

using Strings = std::vector<std::string>;

/// A set, and what is around it. Texts are YAML in flow style.
struct Fixture {
  std::string generators;
  std::string name = "demo";  ///< The template's.
  bool go = true;
  std::string metadata{};  ///< More fields of the template's.
  std::string spec{};      ///< More fields of the template's.
  std::string set_spec{};  ///< More fields of the set's.
  std::string others{};    ///< Documents.
  Sources sources{};
  Options options{};
};

struct Rendered : Result {
  model::ObjectPtr set;

  Strings names() const;
  const document::Value& first() const { return applications.at(0).object(); }
  /// The set's own text at a place.
  std::string_view text_at(const Place& place) const;
};

Rendered run(const Fixture& fixture);

/// One tree for every URL and revision. A path that ends in `@` is a submodule that is not checked out.
class MemoryRepository final : public GitSource {
 public:
  explicit MemoryRepository(std::map<std::string, std::string> files);

  Answer<std::shared_ptr<const GitTree>> tree(const std::string&, const std::string&) override {
    return tree_;
  }

 private:
  std::shared_ptr<const GitTree> tree_;
};

}  // namespace appset::render
