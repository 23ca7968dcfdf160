#include "model/url.hpp"

#include <re2/re2.h>

namespace appset::model {

bool is_web_url(std::string_view text) {
  static const RE2 url(
      R"((?i:https?):)"
      R"((?://(?:[^/?#\s]*@)?(?:\[[^\]/]*\]|[^\x00-\x20\x7f/?#:\\^`{|}]*)(?::\d*)?(?:/|$|[?#])|/?[^/\x00-\x1f\x7f]|/?$))"
      R"([^\x00-\x1f\x7f]*)");
  return RE2::FullMatch(text, url);
}

}  // namespace appset::model
