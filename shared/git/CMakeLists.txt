appset_library(git PUBLIC appset::render PRIVATE appset::files PkgConfig::git2)
