#pragma once

#include <memory>

#include "kube/client.hpp"
#include "plugin/command.hpp"

namespace appset::plugin {

/// kubectl's flags for reaching a cluster.
class ClusterOptions {
 public:
  void declare(Flags& flags);

  /// The kubeconfig is read at the first call. Throws kube::ConfigError.
  kube::Client& client() const;

 private:
  kube::Overrides overrides_;
  mutable std::shared_ptr<kube::Client> client_;
};

}  // namespace appset::plugin
