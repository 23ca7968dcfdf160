# Every folder is one target, made of all the sources in and below it. A target sees only the headers of those
# that it declares.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(CCACHE ccache)
if(CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  # ccache passes over precompiled headers unless told that these two cannot matter.
  # Outside depend mode, it judges a changed header by GCC's old precompiled copy, and can serve a stale one.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_DEPEND=1 ${CCACHE})
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
  endif()
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 raises these falsely inside std::string and std::variant (GCC bugs 105329 and 80635).
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
else()
  # libstdc++ 12 calls a function that it has deprecated, inside std::stable_sort. GCC still reports ours.
  add_compile_options(-Wno-deprecated-declarations)
endif()
if(APPSET_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()
if(APPSET_SANITIZERS)
  add_compile_options(-fsanitize=${APPSET_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${APPSET_SANITIZERS})
endif()
link_libraries(fmt::fmt Threads::Threads)

add_custom_target(precompiled_headers)

# A target that holds nothing but precompiled headers, for others to reuse.
function(appset_precompiled name)
  if(APPSET_PRECOMPILE_HEADERS)
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
    add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    target_precompile_headers(${name} PRIVATE
      <algorithm> <array> <chrono> <filesystem> <functional> <map> <memory> <mutex> <optional> <ranges> <set>
      <span> <string> <unordered_map> <variant> <vector> <fmt/format.h> <utility> ${ARGN})
    target_include_directories(${name} PRIVATE
      ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/shared ${PROJECT_SOURCE_DIR}/shared/base
      ${PROJECT_SOURCE_DIR}/shared/core ${PROJECT_SOURCE_DIR}/shared/io)
    add_dependencies(precompiled_headers ${name})
  endif()
endfunction()

function(appset_sources target folder precompiled)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  target_sources(${target} PRIVATE ${sources})
  if(APPSET_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM ${precompiled})
  endif()
endfunction()

# Nearly every file above `render` reads these. Precompiled, they halve its time to compile.
set(APPSET_CORE_HEADERS <model/installation.hpp> <render/result.hpp> <text/strings.hpp>)
appset_precompiled(standard_headers)
appset_precompiled(core_headers ${APPSET_CORE_HEADERS})

# appset_library(NAME [PUBLIC ...] [PRIVATE ...] [PRECOMPILE HEADER...]) makes appset::NAME from the current
# folder. A large one names the headers that most of its files read.
function(appset_library name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" PRECOMPILE)
  add_library(appset_${name} STATIC)
  add_library(appset::${name} ALIAS appset_${name})
  target_link_libraries(appset_${name} ${given_UNPARSED_ARGUMENTS})

  # Its parent would show its siblings too, so it is included through a folder that holds one link.
  set(headers ${PROJECT_BINARY_DIR}/headers/${name})
  file(MAKE_DIRECTORY ${headers})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${headers}/${name} SYMBOLIC)
  target_include_directories(appset_${name} PUBLIC ${headers})

  if(given_PRECOMPILE)
    appset_precompiled(${name}_headers ${given_PRECOMPILE})
    appset_sources(appset_${name} ${CMAKE_CURRENT_SOURCE_DIR} ${name}_headers)
  elseif(appset::render IN_LIST ARGN)
    appset_sources(appset_${name} ${CMAKE_CURRENT_SOURCE_DIR} core_headers)
  else()
    appset_sources(appset_${name} ${CMAKE_CURRENT_SOURCE_DIR} standard_headers)
  endif()
endfunction()

# RapidJSON 1.1.0 adds an offset to a null pointer to learn that its stack is full, which UBSan refuses.
function(appset_uses_rapidjson_stack)
  if(APPSET_SANITIZERS MATCHES undefined)
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS -fno-sanitize=pointer-overflow)
  endif()
endfunction()

# appset_program(NAME LIBRARY) makes a program from the current folder's main.cpp.
function(appset_program name library)
  add_executable(${name} main.cpp)
  target_link_libraries(${name} PRIVATE ${library})
  install(TARGETS ${name})
  set_property(GLOBAL APPEND PROPERTY APPSET_PROGRAMS ${name})
endfunction()
