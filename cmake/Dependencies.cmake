find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Boost 1.81 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(ZLIB REQUIRED)

pkg_check_modules(rapidjson REQUIRED IMPORTED_TARGET RapidJSON)
pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)

if(APPSET_WEBHOOK)
  find_package(spdlog REQUIRED)
  pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
endif()

if(APPSET_BUILD_LIBRARIES)
  include(${CMAKE_CURRENT_LIST_DIR}/BuiltLibraries.cmake)
  return()
endif()

find_package(fmt REQUIRED)
if(BUILD_TESTING)
  find_package(GTest REQUIRED)
endif()

# Lua built as C++ raises its errors as exceptions, so destructors run.
pkg_check_modules(lua REQUIRED IMPORTED_TARGET lua5.4-c++)
add_library(lua::lua ALIAS PkgConfig::lua)

pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
add_library(re2::re2 ALIAS PkgConfig::re2)
# RE2's pkg-config file asks for C++11.
set_property(TARGET PkgConfig::re2 PROPERTY INTERFACE_COMPILE_OPTIONS "")

# cctz installs neither a CMake nor a pkg-config file on Debian.
find_library(CCTZ_LIBRARY cctz REQUIRED)
add_library(cctz::cctz UNKNOWN IMPORTED)
set_property(TARGET cctz::cctz PROPERTY IMPORTED_LOCATION ${CCTZ_LIBRARY})

# dtl 1.20 assigns to a member in a const function, which newer compilers refuse even though nothing calls it.
find_path(DTL_FOLDER Diff3.hpp PATH_SUFFIXES dtl REQUIRED)
file(COPY ${DTL_FOLDER}/ DESTINATION ${PROJECT_BINARY_DIR}/patched/dtl PATTERN Diff.hpp EXCLUDE)
file(READ ${DTL_FOLDER}/Diff.hpp dtl_diff)
string(REPLACE "enableTrivial () const" "enableTrivial ()" dtl_diff "${dtl_diff}")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/patched/dtl/Diff.hpp CONTENT "@dtl_diff@" @ONLY)
add_library(dtl INTERFACE)
target_include_directories(dtl SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/patched)
