#pragma once

#include <algorithm>
#include <iterator>
#include <vector>

namespace appset::repository {

template <typename Item>
void append(std::vector<Item>& all, std::vector<Item> more) {
  std::ranges::move(more, std::back_inserter(all));
}

}  // namespace appset::repository
