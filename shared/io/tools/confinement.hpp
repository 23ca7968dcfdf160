#pragma once

#include <cstddef>

namespace appset::tools {

/// From now on the calling thread, and every program that it starts, cannot open a socket. Other threads are
/// not affected. Nothing happens where the kernel has no seccomp.
void forbid_sockets_in_this_thread();

/// Limits the memory of a program that is running. Only Linux can.
void limit_memory(int process_id, std::size_t bytes);

}  // namespace appset::tools
