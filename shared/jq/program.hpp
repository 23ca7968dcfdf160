#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string_view>

#include "document/value.hpp"

struct jq_state;

namespace appset::jq {

/// A program compiled by libjq, cut off from files, the environment and the standard streams.
class Program {
 public:
  /// Throws CompileError.
  explicit Program(std::string_view source);

  /// The one result. Nothing after an error, a second of running, or any other number of results.
  std::optional<document::Value> run(const document::Value& input);

 private:
  struct Teardown {
    void operator()(jq_state* state) const;
  };

  std::mutex running_;
  std::unique_ptr<jq_state, Teardown> state_;
};

}  // namespace appset::jq
