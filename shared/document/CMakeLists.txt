appset_library(document PUBLIC appset::text PRIVATE PkgConfig::rapidjson PkgConfig::re2 PkgConfig::yaml)
