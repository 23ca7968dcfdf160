appset_library(render PUBLIC appset::gotemplate)
