#pragma once

#include "text/time.hpp"

namespace appset::certs {

struct Validity {
  text::Time from;
  text::Time until;

  bool covers(text::Time time) const { return from <= time && time < until; }
  friend bool operator==(const Validity&, const Validity&) = default;
};

}  // namespace appset::certs
