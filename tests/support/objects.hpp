#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "document/read.hpp"
#include "model/object.hpp"

namespace appset::support {

/// The objects of a YAML text, as if from a file called test.yaml.
inline std::vector<model::ObjectPtr> objects_in(std::string_view yaml) {
  const auto source = std::make_shared<document::Source>("test.yaml", std::string(yaml));
  auto stream = document::read_stream(yaml);
  if (!stream.errors.empty()) throw document::ReadError(stream.errors.front());
  std::vector<model::ObjectPtr> objects;
  objects.reserve(stream.documents.size());
  for (auto& document : stream.documents) {
    objects.push_back(std::make_shared<model::Object>(std::move(document), model::default_namespace, source));
  }
  return objects;
}

inline model::ObjectPtr object_in(std::string_view yaml) {
  return objects_in(yaml).at(0);
}

/// A document, separator included, for a cluster whose server is https://NAME.example.com.
inline std::string cluster_secret(const std::string& name, const std::string& labels = "") {
  return "---\n{apiVersion: v1, kind: Secret, metadata: {name: cluster-" + name +
         ", labels: {argocd.argoproj.io/secret-type: cluster, " + labels + "}}, stringData: {name: " + name +
         ", server: 'https://" + name + ".example.com'}}\n";
}

}  // namespace appset::support
