#pragma once

#include <string_view>

#include "document/value.hpp"

// One JSON object a line on standard error: `time`, `level`, `message`, then the fields.
namespace appset::webhook::log {

enum class Level { debug, info, warning, error };
using Fields = document::Value::Map;

void set_level(Level lowest);
/// Ask first where building the fields would cost every request something.
bool enabled(Level level);
void write(Level level, std::string_view message, Fields fields = {});

void info(std::string_view message, Fields fields = {});
void warning(std::string_view message, Fields fields = {});
void error(std::string_view message, Fields fields = {});

}  // namespace appset::webhook::log
