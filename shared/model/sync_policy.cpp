#include "model/sync_policy.hpp"

namespace appset::model {

SyncPolicy sync_policy(const Object& set, const Installation& installation) {
  auto name = installation.parameter("applicationsetcontroller.policy").value_or("");
  const bool overridable =
      installation.flag("applicationsetcontroller.enable.policy.override").value_or(name.empty());
  if (const auto own = set.spec()["syncPolicy"]["applicationsSync"].text(); overridable && !own.empty())
    name = own;
  return {name.empty() ? "sync" : std::string(name), name != "create-only" && name != "create-delete",
          name != "create-only" && name != "create-update"};
}

}  // namespace appset::model
