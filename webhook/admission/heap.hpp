#pragma once

#include <cstddef>

namespace appset::webhook::heap {

/// What this thread has allocated with `new`, less what it has freed. Only differences have a meaning.
constinit inline thread_local std::ptrdiff_t balance = 0;

/// Has malloc keep a few MiB of freed memory, so that the next review need not ask the kernel for it.
void keep_small_reserves();
/// Gives freed memory back to the kernel. Otherwise each thread's heap stays as large as its largest review.
void trim();

}  // namespace appset::webhook::heap
