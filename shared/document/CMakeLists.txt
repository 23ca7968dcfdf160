appset_library(document PUBLIC appset::text PRIVATE PkgConfig::rapidjson PkgConfig::re2 PkgConfig::yaml)
appset_uses_rapidjson_stack(json_reader.cpp json_writer.cpp)
