appset_library(certs PUBLIC appset::text OpenSSL::SSL PRIVATE appset::files)
