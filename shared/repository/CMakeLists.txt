appset_library(repository
  PUBLIC appset::diff appset::files appset::git appset::manifests appset::redact appset::render appset::rules
    appset::tools
  PRIVATE appset::deletion appset::packages re2::re2)
