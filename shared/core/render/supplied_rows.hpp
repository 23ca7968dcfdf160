#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "document/value.hpp"
#include "render/sources.hpp"

// Files of the kind GeneratorRows, which docs/reference/render.md describes.
namespace appset::render {

/// The rows that users have written down. Threads may share it once it is filled.
class SuppliedRows final : public RowSource {
 public:
  /// `otherwise` is asked about the generators that no file covers.
  explicit SuppliedRows(RowSource* otherwise = nullptr) : otherwise_(otherwise) {}

  /// Of several entries that fit a generator, the first counts. Throws document::ReadError.
  void add(const document::Value& file);

  Answer<std::vector<document::Value>> rows(const RowRequest& request) override;

 private:
  RowSource* otherwise_;
  /// By the set's name and the generator's path.
  std::map<std::pair<std::string, std::string>, std::vector<document::Value>> entries_;
};

/// Passes requests on, and notes those that go unanswered, to write a file that users can fill in.
class RowsTemplate final : public RowSource {
 public:
  explicit RowsTemplate(RowSource& source) : source_(source) {}

  Answer<std::vector<document::Value>> rows(const RowRequest& request) override;

  /// After rendering a set: notes its generators that were never reached.
  void add_unreached(const model::Object& set);

  std::string yaml() const;

 private:
  void add(const model::Object& set, const document::Path& path, std::string_view kind,
           const document::Value& when);

  RowSource& source_;
  std::set<std::pair<const model::Object*, std::string>> reached_;
  std::set<std::string> written_;
  std::string entries_;
};

}  // namespace appset::render
