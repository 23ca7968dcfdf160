# Benchmarks are built only when named: `cmake --build build --target render_bench`.
find_package(benchmark QUIET)
if(benchmark_FOUND)
  # Google Benchmark's macros use __COUNTER__, which is not yet standard.
  add_compile_options(-Wno-pedantic)
  add_executable(render_bench EXCLUDE_FROM_ALL render_bench.cpp)
  target_link_libraries(render_bench PRIVATE appset::render benchmark::benchmark)
  add_executable(churn_bench EXCLUDE_FROM_ALL churn_bench.cpp)
  target_link_libraries(churn_bench PRIVATE appset::churn benchmark::benchmark)
endif()
