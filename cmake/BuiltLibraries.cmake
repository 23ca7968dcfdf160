# The C++ libraries, built from Debian's source packages with our own compiler. Debian's binaries need libstdc++,
# and Homebrew has no dtl and no Lua built as C++.

include(FetchContent)
set(DEBIAN_MIRROR https://deb.debian.org/debian CACHE STRING "Where the source packages are downloaded from")

# Unpacks a source package and sets NAME_SOURCE_DIR. The package's own build files are not run.
macro(appset_source_package name file sha256)
  FetchContent_Declare(${name} URL ${DEBIAN_MIRROR}/pool/main/${file} URL_HASH SHA256=${sha256} SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(${name})
endmacro()

# appset_built_library(ALIAS HEADERS folder... SOURCES pattern... [EXCLUDE regex])
function(appset_built_library alias)
  cmake_parse_arguments(PARSE_ARGV 1 given "" EXCLUDE "HEADERS;SOURCES")
  string(REGEX REPLACE ".*:" "" name ${alias})
  file(GLOB sources ${given_SOURCES})
  if(given_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${given_EXCLUDE})
  endif()
  set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)
  add_library(${name} STATIC ${sources})
  add_library(${alias} ALIAS ${name})
  target_include_directories(${name} SYSTEM PUBLIC ${given_HEADERS})
  target_compile_features(${name} PRIVATE cxx_std_20)
  target_compile_options(${name} PRIVATE -w)
endfunction()

appset_source_package(cctz c/cctz/cctz_2.4+dfsg1.orig.tar.xz
  4710ba46a723a421802c1672b122a5e68ce0e444b35a15cc0667b8942d98154b)
appset_built_library(cctz::cctz HEADERS ${cctz_SOURCE_DIR}/include SOURCES ${cctz_SOURCE_DIR}/src/*.cc
  EXCLUDE "_(test|benchmark|tool)\\.cc$")
if(APPLE)
  target_link_libraries(cctz PRIVATE "-framework CoreFoundation")
endif()

appset_source_package(dtl d/dtl/dtl_1.21.orig.tar.xz
  8564a9c803d16638c5307989bb3660d5e03ba563c6dcff0aca6dc4e33032b86f)
add_library(dtl INTERFACE)
target_include_directories(dtl SYSTEM INTERFACE ${dtl_SOURCE_DIR})

appset_source_package(fmt f/fmtlib/fmtlib_9.1.0+ds1.orig.tar.gz
  84ce1c2d0be3a9863935137969dcec6970125caac032f82474640bfc81463583)
appset_built_library(fmt::fmt HEADERS ${fmt_SOURCE_DIR}/include SOURCES ${fmt_SOURCE_DIR}/src/format.cc)

appset_source_package(lua l/lua5.4/lua5.4_5.4.7.orig.tar.gz
  9fbf5e28ef86c69858f6d3d34eccc32e911c1a28b4120ff3e84aaa70cfbf1e30)
# Lua's own lua.hpp declares C linkage.
file(CONFIGURE OUTPUT ${lua_BINARY_DIR}/lua.hpp CONTENT "#include <lauxlib.h>\n#include <lualib.h>\n")
appset_built_library(lua::lua HEADERS ${lua_BINARY_DIR} ${lua_SOURCE_DIR}/src SOURCES ${lua_SOURCE_DIR}/src/*.c
  EXCLUDE "/luac?\\.c$")
target_compile_definitions(lua PRIVATE LUA_COMPAT_5_3 LUA_USE_POSIX)

appset_source_package(re2 r/re2/re2_20220601+dfsg.orig.tar.xz
  3bc61251da3b0b97be40a8a127818c517c62516e4eda11fc901d29496663df54)
# Debian strips the generated tables from that version. A later one has them, but needs Abseil for the rest.
appset_source_package(re2_tables r/re2/re2_20240702.orig.tar.gz
  eb2df807c781601c14a260a507a5bb4509be1ee626024cb45acbd57cb9d4032b)
appset_built_library(re2::re2 HEADERS ${re2_SOURCE_DIR}
  SOURCES ${re2_SOURCE_DIR}/re2/*.cc ${re2_SOURCE_DIR}/util/rune.cc ${re2_SOURCE_DIR}/util/strutil.cc
    ${re2_tables_SOURCE_DIR}/re2/*_groups.cc ${re2_tables_SOURCE_DIR}/re2/unicode_casefold.cc)

if(BUILD_TESTING)
  appset_source_package(googletest g/googletest/googletest_1.12.1.orig.tar.gz
    81964fe578e9bd7c94dfdb09c8e4d6e6759e19967e397dbea48d1c10e45d0df2)
  set(gtest ${googletest_SOURCE_DIR}/googletest)
  set(gmock ${googletest_SOURCE_DIR}/googlemock)
  appset_built_library(GTest::gmock HEADERS ${gtest}/include ${gmock}/include ${gtest} ${gmock}
    SOURCES ${gtest}/src/gtest-all.cc ${gmock}/src/gmock-all.cc)
  appset_built_library(GTest::gmock_main SOURCES ${gmock}/src/gmock_main.cc)
  target_link_libraries(gmock_main PUBLIC gmock)
endif()
