appset_library(rules PUBLIC appset::model PRIVATE PkgConfig::re2)
