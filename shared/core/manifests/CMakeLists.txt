appset_library(manifests PUBLIC appset::render PRIVATE appset::redact OpenSSL::Crypto re2::re2)
