appset_library(certs PUBLIC appset::document appset::text OpenSSL::SSL PRIVATE appset::files)
