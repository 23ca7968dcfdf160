#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "document/value.hpp"
#include "render/result.hpp"

namespace appset::render {

/// Gives the objects of a set's Applications one at a time, and keeps only the latest.
class ObjectCursor {
 public:
  /// Equal to `application.object()`, and valid until the next call. The Application must outlive the cursor.
  const document::Value& object_of(const Application& application);

 private:
  bool overwrite_with(const Application& application);

  const Application* latest_ = nullptr;
  document::Value object_;
  std::vector<std::string*> strings_;  ///< Of each field in `object_`, or none if it omits one.
};

}  // namespace appset::render
