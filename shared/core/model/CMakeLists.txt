appset_library(model
  PUBLIC appset::document
  PRIVATE PkgConfig::pcre2 re2::re2
  PRECOMPILE <document/value.hpp> <text/strings.hpp>)
