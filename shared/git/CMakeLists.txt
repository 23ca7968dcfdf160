appset_library(git PUBLIC appset::files appset::render PRIVATE PkgConfig::git2)
