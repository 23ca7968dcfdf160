# Built only when named. `make bench` names bench_programs.
add_custom_target(bench_programs)
# They link whatever the webhook does, so that they have its allocator and its kind of each library.
get_target_property(webhook_libraries appset-guard LINK_LIBRARIES)
foreach(program limit_server render_timer)
  add_executable(${program} EXCLUDE_FROM_ALL ${program}.cpp)
  target_link_libraries(${program} PRIVATE ${webhook_libraries} appset::files)
  add_dependencies(bench_programs ${program})
endforeach()

find_package(benchmark QUIET)
if(benchmark_FOUND)
  add_executable(churn_bench EXCLUDE_FROM_ALL churn_bench.cpp)
  target_link_libraries(churn_bench PRIVATE appset::churn benchmark::benchmark)
  # Google Benchmark's macros use __COUNTER__, which is not yet standard.
  target_compile_options(churn_bench PRIVATE -Wno-pedantic)
endif()
