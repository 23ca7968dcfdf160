#pragma once

#include <string_view>

/// The files of scripts/, which the build embeds.
namespace appset::plugin::completion {

extern const std::string_view bash_script;
extern const std::string_view zsh_script;
extern const std::string_view fish_script;
extern const std::string_view kubectl_script;

}  // namespace appset::plugin::completion
