appset_library(render PUBLIC appset::gotemplate appset::model PRIVATE re2::re2)
