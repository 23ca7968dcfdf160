#pragma once

#include <string_view>

namespace appset::model {

/// Whether Go parses the text as a URL whose scheme is http or https. It needs no host.
bool is_web_url(std::string_view text);

}  // namespace appset::model
