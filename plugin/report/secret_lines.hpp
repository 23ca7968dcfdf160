#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "document/source.hpp"
#include "model/object.hpp"

namespace appset::plugin {

/// The lines that hold part of a Secret, which no report shows.
class SecretLines {
 public:
  explicit SecretLines(std::span<const model::Manifest> manifests);

  bool include(const document::Source* source, std::uint32_t line) const;

 private:
  std::map<const document::Source*, std::vector<bool>> lines_;
};

}  // namespace appset::plugin
