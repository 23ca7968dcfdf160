# The oracle makes up templates and runs them in Go; template_comparer runs them here and compares.
add_executable(template_comparer comparer/main.cpp)
target_link_libraries(template_comparer PRIVATE appset::render)

find_program(GO go)
if(GO)
  file(GLOB oracle_sources CONFIGURE_DEPENDS *.go go.mod go.sum)
  set(oracle ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/template_oracle)
  add_custom_command(OUTPUT ${oracle}
    COMMAND ${GO} build -buildvcs=false -o ${oracle} .
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${oracle_sources})
  add_custom_target(oracle ALL DEPENDS ${oracle} template_comparer)
  add_dependencies(unit_tests oracle)
  add_test(NAME oracle
    COMMAND sh -c [["$0" -seed 1 -count 10000 | "$1" 10000]] ${oracle} $<TARGET_FILE:template_comparer>)
else()
  add_test(NAME oracle COMMAND ${CMAKE_COMMAND} -E echo "Skipped: Go is not installed")
  set_tests_properties(oracle PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
endif()
