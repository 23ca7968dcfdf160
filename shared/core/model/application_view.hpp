#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "document/path.hpp"
#include "document/value.hpp"

namespace appset::model {

/// One source of an Application. It refers to the Application, which must outlive it.
struct SourceView {
  const document::Value& value;  ///< Null where the Application has no source.
  std::string_view key;          ///< `source`, `sources`, or a key of `sourceHydrator`.
  std::size_t index = 0;         ///< Among `sources`.

  /// From the Application's root.
  document::Path field() const;
  std::string_view repo_url() const { return value["repoURL"].text(); }
  std::string_view path() const { return value["path"].text(); }
  std::string_view chart() const { return value["chart"].text(); }
};

/// The spec of an Application, or of a template. It is safe on any input.
class ApplicationView {
 public:
  /// In the order in which each overrules the next.
  enum class SourceField { source_hydrator, sources, source };

  explicit ApplicationView(const document::Value& spec) : spec_(spec) {}

  /// The source field that Argo CD reads.
  SourceField source_field() const;
  /// The sources that manifests are made from: for a hydrator, its dry source. Never empty.
  std::vector<SourceView> sources() const { return sources_in(source_field()); }
  /// The sources in a field, even if another field overrules it.
  std::vector<SourceView> sources_in(SourceField field) const;
  /// The branch that a hydrator writes to, and that is deployed.
  SourceView sync_source() const;

 private:
  const document::Value& spec_;
};

}  // namespace appset::model
