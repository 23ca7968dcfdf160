appset_library(gotemplate
  PUBLIC appset::document
  PRIVATE Boost::headers OpenSSL::Crypto PkgConfig::re2 PkgConfig::utf8proc ZLIB::ZLIB)
