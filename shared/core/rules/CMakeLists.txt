appset_library(rules
  PUBLIC appset::policy appset::render appset::sync
  PRIVATE appset::defaults appset::jq appset::lua appset::redact Boost::headers re2::re2
  PRECOMPILE <rules/engine/rule.hpp> <text/strings.hpp>)
