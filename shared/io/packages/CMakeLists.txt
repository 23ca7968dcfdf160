appset_library(packages PUBLIC appset::http PRIVATE appset::files appset::manifests appset::process re2::re2)
