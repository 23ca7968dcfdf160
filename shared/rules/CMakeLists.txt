appset_library(rules PUBLIC appset::render PRIVATE PkgConfig::re2)
