#pragma once

#include <string>
#include <vector>

#include "document/value.hpp"
#include "model/selector.hpp"
#include "model/version.hpp"

// Values that several sections of a policy hold. Each function throws document::ReadError at a mistake.
namespace appset::policy {

// A pattern that can match nothing is a mistake: it would refuse everything, or protect nothing, in silence.
std::string expect_glob(const document::Value& value);
std::string expect_glob_or_regex(const document::Value& value);
std::vector<std::string> expect_globs(const document::Value& list);

/// Null selects everything.
model::Selector expect_selector(const document::Value& value);

void expect_label_key(const document::Member& member);
void expect_annotation_key(const document::Member& member);

/// A version of Argo CD. `source` is as VersionRange::source.
model::VersionRange expect_version(const document::Value& value, std::string_view source);

}  // namespace appset::policy
