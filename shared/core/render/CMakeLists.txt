appset_library(render PUBLIC appset::gotemplate appset::model PRIVATE Boost::headers re2::re2)
