appset_library(scm PUBLIC appset::http appset::render PRIVATE re2::re2)
