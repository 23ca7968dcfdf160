#pragma once

#include <map>
#include <string>
#include <vector>

namespace appset::files {

struct Program {
  std::string command;  ///< Looked up in PATH unless it has a slash. No shell is involved.
  std::vector<std::string> arguments;
  std::map<std::string, std::string> environment;  ///< On top of ours.
  bool reads_our_input = false;
};

struct Finished {
  int status = 0;  ///< As a shell gives it: 128 plus the signal if one ended it.
  std::string output;
};

/// Runs a program to its end. Its standard error is ours. Throws std::system_error if it cannot start.
Finished run_program(const Program& program);

}  // namespace appset::files
