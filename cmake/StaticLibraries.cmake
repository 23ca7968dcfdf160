# Links a library's archive in place of its shared object, so that the programs start sooner, hold less memory
# and are easier to ship. Only link lines change. Debian has no archive of cctz, fmt, jq, prometheus-cpp or
# spdlog, so those stay shared, and with them the C and C++ runtimes that they need.

# Replaces each libNAME.so in a target's property with the libNAME.a beside it, if there is one.
function(appset_prefer_archives target property)
  get_target_property(libraries ${target} ${property})
  set(preferred)
  foreach(library IN LISTS libraries)
    string(REGEX REPLACE "\\.so$" ".a" archive ${library})
    if(EXISTS ${archive})
      set(library ${archive})
    endif()
    list(APPEND preferred ${library})
  endforeach()
  set_property(TARGET ${target} PROPERTY ${property} ${preferred})
endfunction()

foreach(library lua pcre2 re2 utf8proc yaml)
  appset_prefer_archives(PkgConfig::${library} INTERFACE_LINK_LIBRARIES)
endforeach()
foreach(library OpenSSL::Crypto OpenSSL::SSL)
  appset_prefer_archives(${library} IMPORTED_LOCATION)
endforeach()
appset_prefer_archives(ZLIB::ZLIB IMPORTED_LOCATION_RELEASE)

get_property(programs GLOBAL PROPERTY APPSET_PROGRAMS)
foreach(program IN LISTS programs)
  target_link_options(${program} PRIVATE
    LINKER:--gc-sections,--as-needed,-z,relro,-z,now,-z,pack-relative-relocs
    # The licences are gathered from this list.
    LINKER:--dependency-file=${PROJECT_BINARY_DIR}/${program}.inputs)
endforeach()

# validate spends a seventh less with it. The webhook keeps glibc's, which it tells when to give memory back.
find_library(JEMALLOC_ARCHIVE libjemalloc_pic.a)
if(JEMALLOC_ARCHIVE)
  target_link_libraries(kubectl-appset PRIVATE ${JEMALLOC_ARCHIVE})
endif()
