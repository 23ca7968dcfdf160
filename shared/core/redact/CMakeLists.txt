appset_library(redact PUBLIC appset::render PRIVATE Boost::headers PkgConfig::re2)
