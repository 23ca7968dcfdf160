#include "sync/replace.hpp"

#include "sync/hooks.hpp"
#include "sync/options.hpp"

namespace appset::sync {

bool cannot_be_replaced(const model::Object& object) {
  if (resource_has_option(object, "Force=true")) return false;
  if (is_hook(object) && delete_policy_of(object).before_creation) return false;
  if (object.is("", "PersistentVolumeClaim")) return !object.spec().find("volumeName");
  const bool goes_by_itself = object.spec().find("ttlSecondsAfterFinished") || object.name().empty() ||
                              (is_hook(object) && delete_policy_of(object).on_success);
  const bool is_job = object.is("batch", "Job") && !object.spec()["manualSelector"].is_true();
  return !goes_by_itself && (is_job || object.is("", "Pod"));
}

}  // namespace appset::sync
