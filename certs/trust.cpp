#include "certs/trust.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <stdexcept>

#include "certs/openssl.hpp"

namespace appset::certs {

Bundle Trust::bundle() const {
  Bundle all{signing};
  if (next) all.push_back(*next);
  all.insert(all.end(), former.begin(), former.end());
  return all;
}

bool holds(std::span<const Authority> bundle, const Authority& authority) {
  return std::ranges::find(bundle, authority) != bundle.end();
}

Authority read_authority(const Pair& pair) {
  const auto chain = read_certificates(pair.certificate);
  Authority authority{to_pem(*chain.front()), pair.key, validity_of(*chain.front())};
  make_serving(pair, std::array<std::string, 1>{"trial"}, authority.validity.from, std::chrono::seconds(1));
  return authority;
}

Bundle read_bundle(std::string_view pem) {
  try {
    Bundle bundle;
    for (const auto& each : read_certificates(pem)) bundle.push_back({to_pem(*each), "", validity_of(*each)});
    return bundle;
  } catch (const std::runtime_error&) {
    return {};
  }
}

std::string write_bundle(std::span<const Authority> bundle) {
  std::string pem;
  for (const auto& authority : bundle) pem += authority.certificate;
  return pem;
}

}  // namespace appset::certs
