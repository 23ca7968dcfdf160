// Times one rendering of the first object in some files, and the freeing of its result. Reading is left out.

#include <algorithm>
#include <chrono>
#include <ctime>
#include <exception>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "files/manifests.hpp"
#include "model/world.hpp"
#include "render/render.hpp"

int main(int argc, char** argv) try {
  using namespace appset;
  const std::vector<std::string> paths(argv + 1, argv + argc);
  const auto objects = files::load_manifests(paths, model::default_namespace).objects();
  const auto world = model::World::from_files(objects);

  const auto began = std::chrono::steady_clock::now();
  const auto cpu_began = std::clock();
  // Like the baseline, it builds every Application's object.
  const auto applications = std::ranges::count_if(render::render(*objects.at(0), world).applications,
                                                  [](const auto& each) { return each.object().is_map(); });
  const auto cpu = static_cast<double>(std::clock() - cpu_began) / CLOCKS_PER_SEC;
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - began;

  fmt::print("{{\"applications\": {}, \"cpu\": {}, \"wall\": {}}}\n", applications, cpu, wall.count());
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 2;
}
