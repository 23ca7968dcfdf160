cmake_minimum_required(VERSION 3.25)
project(appset-guard VERSION 0.1.0 DESCRIPTION "Checks for Argo CD ApplicationSets" LANGUAGES C CXX)

option(BUILD_TESTING "Build the tests" ON)
option(APPSET_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
option(APPSET_PRECOMPILE_HEADERS "Precompile the headers that most files read" ON)
option(APPSET_STATIC_LIBRARIES "Link every library statically that has an archive" OFF)
set(APPSET_SANITIZERS "" CACHE STRING "The value of -fsanitize=, such as address,undefined")

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(shared)
add_subdirectory(certs)
add_subdirectory(webhook)
add_subdirectory(plugin)
if(APPSET_STATIC_LIBRARIES)
  include(cmake/StaticLibraries.cmake)
endif()

add_subdirectory(packaging)

add_subdirectory(tests/bench)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
