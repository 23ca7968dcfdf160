#include "model/application_view.hpp"

namespace appset::model {

document::Path SourceView::field() const {
  if (key == "source") return {"spec", key};
  if (key == "sources") return document::Path{"spec", key} / index;
  return {"spec", "sourceHydrator", key};
}

ApplicationView::SourceField ApplicationView::source_field() const {
  if (spec_["sourceHydrator"].is_map()) return SourceField::source_hydrator;
  return spec_["sources"].items().empty() ? SourceField::source : SourceField::sources;
}

std::vector<SourceView> ApplicationView::sources_in(SourceField field) const {
  if (field == SourceField::source) return {{spec_["source"], "source"}};
  if (field == SourceField::source_hydrator) return {{spec_["sourceHydrator"]["drySource"], "drySource"}};
  std::vector<SourceView> found;
  for (const auto& source : spec_["sources"].items()) found.push_back({source, "sources", found.size()});
  return found;
}

SourceView ApplicationView::sync_source() const {
  return {spec_["sourceHydrator"]["syncSource"], "syncSource"};
}

}  // namespace appset::model
