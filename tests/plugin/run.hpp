#pragma once

#include <sstream>
#include <string>
#include <vector>

#include "document/read.hpp"
#include "plugin/command_line.hpp"

namespace appset::plugin {

struct Outcome {
  int status;
  std::string out;
  std::string err;

  document::Value json() const { return document::read_json(out); }
};

/// `kubectl appset ARGUMENTS...`, in this process.
inline Outcome appset(std::vector<std::string> arguments) {
  std::ostringstream out;
  std::ostringstream err;
  Console console{out, err};
  const int status = run(std::move(arguments), console);
  return {status, out.str(), err.str()};
}

}  // namespace appset::plugin
