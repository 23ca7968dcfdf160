#include <string>
#include <vector>

#include "plugin/command_line.hpp"

int main(int count, char** arguments) {
  auto console = appset::plugin::Console::standard();
  return appset::plugin::run(std::vector<std::string>(arguments + 1, arguments + count), console);
}
