set(documents ${CMAKE_INSTALL_DATAROOTDIR}/doc/appset-guard)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${documents})

if(NOT APPSET_STATIC_LIBRARIES)
  return()
endif()

add_executable(launcher launcher.c)
set_target_properties(launcher PROPERTIES
  COMPILE_OPTIONS "-O2;-Wall;-Wextra;-fPIE" LINK_OPTIONS "-static-pie;-s" LINK_LIBRARIES ""
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

find_program(DPKG_QUERY dpkg-query)
if(NOT DPKG_QUERY)
  message(STATUS "Without dpkg, the licences of the libraries are not gathered")
  return()
endif()

# The linker never hears of these.
set(header_only
  ${Boost_INCLUDE_DIRS}/boost/version.hpp ${DTL_FOLDER}/Diff.hpp
  ${CMAKE_SYSROOT}/usr/include/CLI/CLI.hpp ${CMAKE_SYSROOT}/usr/include/rapidjson/reader.h)
get_property(programs GLOBAL PROPERTY APPSET_PROGRAMS)
list(TRANSFORM programs REPLACE ".+" "${PROJECT_BINARY_DIR}/\\0.inputs" OUTPUT_VARIABLE linker_inputs)
add_custom_command(OUTPUT THIRD-PARTY-LICENSES linked-packages
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/licences.sh ${CMAKE_SYSROOT}/ ${linker_inputs} -- ${header_only}
  DEPENDS licences.sh ${programs}
  VERBATIM)
add_custom_target(licences ALL DEPENDS THIRD-PARTY-LICENSES)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/THIRD-PARTY-LICENSES DESTINATION ${documents})
