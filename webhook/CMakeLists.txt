appset_library(webhook
  PUBLIC appset::certs appset::impact appset::kube appset::rules appset::status
  PRIVATE appset::files Boost::headers PkgConfig::prometheus spdlog::spdlog)

appset_program(appset-guard appset::webhook)
target_link_libraries(appset-guard PRIVATE CLI11::CLI11)
target_compile_definitions(appset-guard PRIVATE APPSET_VERSION="${PROJECT_VERSION}")
