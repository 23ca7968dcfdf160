# The fuzzers link the libraries that the unit tests link, so they need no build of their own.
if(NOT (CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND APPSET_SANITIZERS MATCHES address))
  return()
endif()

# This is -fsanitize=fuzzer-no-link, in a spelling that can share the precompiled headers.
set(coverage -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp
  -fsanitize-coverage-ignorelist=${CMAKE_CURRENT_SOURCE_DIR}/not-ours.txt)
foreach(library text document gotemplate model render rules impact)
  target_compile_options(appset_${library} PRIVATE ${coverage})
endforeach()
set(explored shared/http/url.cpp shared/kube/kubeconfig.cpp
  webhook/answer.cpp webhook/decision.cpp webhook/deletion_guard.cpp webhook/review.cpp webhook/update.cpp)
list(TRANSFORM explored PREPEND ${PROJECT_SOURCE_DIR}/)
set_property(SOURCE ${explored} TARGET_DIRECTORY appset_http appset_kube appset_webhook
  APPEND PROPERTY COMPILE_OPTIONS ${coverage})
