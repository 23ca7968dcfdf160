#include "files/parsed_texts.hpp"

#include <utility>

namespace appset::files {

document::Stream ParsedTexts::of(const std::shared_ptr<const document::Source>& source) {
  const std::string_view text = source->text();
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = by_text_.find(text); known != by_text_.end()) return known->second.stream;
  }
  auto stream = document::read_stream(text);
  for (auto& document : stream.documents) document.root.share();
  const std::scoped_lock lock(mutex_);
  by_text_.try_emplace(text, Parsed{source, stream});
  return stream;
}

}  // namespace appset::files
