appset_library(status PUBLIC appset::lua appset::model appset::render appset::rules PRIVATE PkgConfig::re2)
