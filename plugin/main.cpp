#include <string>
#include <vector>

#include "plugin/command_line.hpp"

// jemalloc reads this. Huge pages spare a large input most of its page faults.
extern "C" {
const char* malloc_conf = "thp:always";
}

int main(int count, char** arguments) {
  auto console = appset::plugin::Console::standard();
  return appset::plugin::run(std::vector<std::string>(arguments + 1, arguments + count), console);
}
