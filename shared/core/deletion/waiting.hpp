#pragma once

#include <map>
#include <utility>

#include "deletion/attempts.hpp"
#include "model/object.hpp"

namespace appset::deletion {

/// The requests whose answer this replica has delayed lately, so that those which come with them could show.
///
/// The API server asks again if the object changes meanwhile. Such a request must not start its wait anew.
class WaitingRequests {
 public:
  /// When the request first came. `maker` is the Application whose sync makes it, or else `subject` again.
  Instant note(const model::Object& maker, const model::Object& subject, Instant now);
  /// Whether the sync asked for another object of the same kind at about the same time.
  bool has_company(const model::Object& maker, const model::Object& subject) const;
  void forget_expired(Instant now);

 private:
  std::map<std::pair<model::ObjectKey, model::ObjectKey>, Instant> first_asked_;
};

}  // namespace appset::deletion
