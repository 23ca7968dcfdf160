appset_library(model PUBLIC appset::document PRIVATE PkgConfig::re2)
