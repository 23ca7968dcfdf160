appset_library(gotemplate
  PUBLIC appset::document
  PRIVATE Boost::headers cctz::cctz OpenSSL::Crypto re2::re2 PkgConfig::utf8proc ZLIB::ZLIB
  PRECOMPILE <gotemplate/arguments.hpp> <text/strings.hpp>)
