appset_library(document PUBLIC appset::text PRIVATE Boost::headers PkgConfig::rapidjson re2::re2 PkgConfig::yaml)
appset_uses_rapidjson_stack(json_fault.cpp json_writer.cpp)

# Compiled as one unit, the readers make and move each value with no call.
if(CMAKE_BUILD_TYPE STREQUAL Release)
  set_target_properties(appset_document PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  set_source_files_properties(builder.cpp field_mask.cpp json_reader.cpp value.cpp yaml_reader.cpp yaml_scalar.cpp
    PROPERTIES UNITY_GROUP reading)
  # Clang would refuse the precompiled headers, which have another level.
  target_compile_options(appset_document PRIVATE $<$<CXX_COMPILER_ID:GNU>:-O3>)
else()
  # Unoptimised, Boost.JSON takes more stack for a review's 10,000 levels than a thread has.
  set_source_files_properties(json_reader.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
endif()
