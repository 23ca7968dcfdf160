#pragma once

#include <cstddef>
#include <functional>

namespace appset::files {

/// Calls `work` for every index below `count`, on all cores if there is enough to share. If calls throw,
/// one of the exceptions comes out here.
void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work,
                          std::size_t calls_worth_a_thread = 16);

/// Calls both at once, if there are two cores.
void in_parallel(const std::function<void()>& one, const std::function<void()>& other);

}  // namespace appset::files
