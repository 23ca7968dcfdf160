#include "document/json_fault.hpp"

#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include "text/checkpoint.hpp"
#include "text/strings.hpp"

namespace appset::document {

// Boost.JSON reads three times as fast as RapidJSON, but says no more of most faults than "syntax error".
std::optional<JsonFault> find_json_fault(std::string_view text) {
  constexpr unsigned flags = rapidjson::kParseIterativeFlag | rapidjson::kParseStopWhenDoneFlag;
  text::checkpoint(text.size());  // It copies each string.
  rapidjson::MemoryStream input(text.data(), text.size());
  rapidjson::BaseReaderHandler<> ignore;
  const auto result = rapidjson::Reader().Parse<flags>(input, ignore);
  if (!result.IsError()) return std::nullopt;
  return JsonFault{result.Offset(),
                   text::ascii_lower(text::trim(rapidjson::GetParseError_En(result.Code()), "."))};
}

}  // namespace appset::document
