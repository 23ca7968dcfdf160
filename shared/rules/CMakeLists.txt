appset_library(rules PUBLIC appset::render PRIVATE appset::jq appset::lua PkgConfig::re2)
