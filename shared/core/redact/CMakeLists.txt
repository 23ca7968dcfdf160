appset_library(redact PUBLIC appset::render PRIVATE Boost::headers re2::re2)
