#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "churn/event.hpp"
#include "model/version.hpp"
#include "text/time.hpp"

// A recording is a heading and then watch events, a JSON value each. kubectl's output is the same without the
// heading.
namespace appset::churn {

struct Heading {
  text::Time started{};
  std::string server{};
  std::string argo_namespace{};
  /// The instance's settings, Applications, projects and clusters.
  std::vector<model::ObjectPtr> argo_objects{};
  /// What could not be watched or read, a line each.
  std::vector<std::string> gaps{};
  std::optional<model::VersionRange> argocd_version{};
};

/// Each gives one line of a recording, with its newline.
std::string to_line(const Heading& heading);
std::string to_line(const Event& event);

/// Reads one value at a time. Everything throws document::ReadError, with the line in the stream.
class RecordingReader {
 public:
  explicit RecordingReader(std::istream& in);

  const std::optional<Heading>& heading() const { return heading_; }
  /// Nothing at the end. Bookmarks and errors are passed over.
  std::optional<Event> next();

 private:
  std::optional<document::Value> next_value();
  [[noreturn]] void refuse(const std::string& message) const;

  std::istream& in_;
  std::string line_;
  std::uint32_t lines_read_ = 0;
  std::uint32_t value_line_ = 0;
  std::optional<document::Value> ahead_;
  std::optional<Heading> heading_;
};

/// Makes objects fit to be recorded. Each value of a Secret, and each credential elsewhere, becomes the count
/// of its changes, which shows that it changed and nothing else.
class Censor {
 public:
  document::Value censored(document::Value object);
  void forget(const model::ObjectKey& key);

 private:
  struct Seen {
    std::size_t hash = 0;
    std::size_t changes = 0;
  };

  using Fields = std::map<std::string, Seen>;

  std::map<model::ObjectKey, Fields> seen_;
};

}  // namespace appset::churn
