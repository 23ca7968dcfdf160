appset_library(status PUBLIC appset::lua appset::model PRIVATE PkgConfig::re2)
