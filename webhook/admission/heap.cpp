// Replaces `new` and `delete`, so that RequestBudget can measure the memory that a review really holds.
#include "webhook/admission/heap.hpp"

#include <cstdlib>
#include <new>

#include <malloc.h>

namespace appset::webhook::heap {
namespace {

void* allocate(std::size_t size) noexcept {
  void* block = std::malloc(size);
  balance += static_cast<std::ptrdiff_t>(::malloc_usable_size(block));
  return block;
}

void release(void* block) noexcept {
  balance -= static_cast<std::ptrdiff_t>(::malloc_usable_size(block));
  std::free(block);
}

}  // namespace

void keep_small_reserves() {
  ::mallopt(M_TRIM_THRESHOLD, 16 << 20);
  ::mallopt(M_MMAP_THRESHOLD, 4 << 20);
}

void trim() {
  ::malloc_trim(0);
}

}  // namespace appset::webhook::heap

namespace heap = appset::webhook::heap;

void* operator new(std::size_t size) {
  if (void* block = heap::allocate(size)) return block;
  throw std::bad_alloc();
}

// The standard library's `new[]` and `delete[]` call these. A sanitizer replaces both array forms, so they
// still match each other.
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return heap::allocate(size);
}

void operator delete(void* block) noexcept {
  heap::release(block);
}

void operator delete(void* block, std::size_t /*size*/) noexcept {
  heap::release(block);
}

void operator delete(void* block, const std::nothrow_t& /*tag*/) noexcept {
  heap::release(block);
}
