#pragma once

#include <string>
#include <vector>

#include "certs/rotation.hpp"

namespace appset::webhook {

struct CertificateSettings {
  // A certificate that is supplied.
  std::string tls_cert;
  std::string tls_key;

  // Or certificates that the replicas manage.
  std::string secret;
  std::string ns;  ///< Empty for the Pod's or the kubeconfig's.
  std::string service = "appset-guard";
  std::vector<std::string> more_hosts;
  std::string configuration = "appset-guard";
  certs::Schedule schedule;

  std::string client_ca;  ///< Empty to admit any client.
  std::vector<std::string> client_names;
};

}  // namespace appset::webhook
