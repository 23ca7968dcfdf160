appset_library(text PRIVATE Boost::headers PkgConfig::rapidjson PkgConfig::utf8proc)
