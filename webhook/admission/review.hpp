#pragma once

#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "document/value.hpp"
#include "model/object.hpp"

// The envelope: AdmissionReview v1, in and out.
namespace appset::webhook {

enum class Operation { create, update, remove, connect };

/// As the API server spells it: CREATE, UPDATE, DELETE or CONNECT.
std::string_view name_of(Operation operation);

/// How much of a review is read.
enum class Reading {
  whole,
  /// For validation, whose rules read neither `managedFields` nor a workload's selector, rolling update and
  /// lists of containers and volumes, which are most of it. All but the first are packed (see
  /// document::FieldMask), so an edit of them still shows.
  for_rules,
  /// For one that is too large: what names its objects, and the parts that restrictions and deletions rest
  /// on. Of those, the large stay packed (see document::FieldMask). It takes about three times the body's
  /// size.
  outline,
};

/// A create has `object`, a delete `old_object`, and an update both. Secrets still hold their credentials.
struct Review {
  std::string uid;
  Operation operation = Operation::create;
  std::string sub_resource;
  bool dry_run = false;
  document::Value user_info;
  document::Value options;  ///< Only those of a deletion that decide its propagation.
  model::ObjectPtr object;
  model::ObjectPtr old_object;
  Reading reading = Reading::whole;

  std::string_view user() const { return user_info["username"].text(); }
  /// The object as it will be, or as it was if it is being deleted.
  const model::Object& subject() const { return object ? *object : *old_object; }
  /// For messages: `ApplicationSet argocd/shop`.
  std::string subject_name() const;
};

class MalformedReview : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Values that nest too deeply are packed. Throws MalformedReview, whose message holds nothing of the
/// objects.
Review read_review(std::string_view body, Reading reading = Reading::whole);

struct Answer {
  std::optional<std::string> denial;
  std::vector<std::string> warnings;
  document::Value patch;  ///< RFC 6902, or null.
  std::map<std::string, std::string> audit_annotations;
};

/// A denial is always 403: on 409 or 422 `kubectl apply --force` deletes the object, and on 404 the
/// ApplicationSet controller forgets it. Warnings are cut to what the API server passes on whole.
std::string write_review(std::string_view uid, const Answer& answer);

}  // namespace appset::webhook
