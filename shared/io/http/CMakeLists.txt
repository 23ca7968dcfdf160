appset_library(http PRIVATE appset::text Boost::headers OpenSSL::SSL re2::re2 ZLIB::ZLIB)
