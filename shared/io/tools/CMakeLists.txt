appset_library(tools PUBLIC appset::process PRIVATE re2::re2)
