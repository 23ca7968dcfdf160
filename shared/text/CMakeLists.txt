appset_library(text PRIVATE Boost::headers dtl PkgConfig::rapidjson PkgConfig::utf8proc)
