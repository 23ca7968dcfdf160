appset_library(text PRIVATE Boost::headers dtl PkgConfig::rapidjson PkgConfig::utf8proc)
appset_uses_rapidjson_stack(edit.cpp)
