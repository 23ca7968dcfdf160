#include <algorithm>

#include "gotemplate/syntax.hpp"
#include "gotemplate/template.hpp"

namespace appset::gotemplate {
namespace {

using Keys = std::vector<std::string_view>;

// Each of these returns false if the data may be used as a whole. Where the dot is rebound, its fields are
// still taken for keys of the data, which does no harm.
bool collect(const Pipeline& pipeline, Keys& keys);

bool collect(const Operand& operand, Keys& keys) {
  if (operand.pipeline) return collect(*operand.pipeline, keys);
  const bool is_dollar = operand.kind == Operand::Kind::variable && operand.variable == dollar;
  if (operand.kind != Operand::Kind::dot && !is_dollar) return true;
  if (operand.fields.empty()) return false;
  keys.push_back(operand.fields.front());
  return true;
}

bool collect(const Pipeline& pipeline, Keys& keys) {
  return std::ranges::all_of(pipeline.commands, [&](const Command& command) {
    return std::ranges::all_of(command.operands, [&](const Operand& each) { return collect(each, keys); });
  });
}

bool collect(const Nodes& nodes, Keys& keys) {
  return std::ranges::all_of(nodes, [&](const Node& node) {
    return collect(node.pipeline, keys) && collect(node.body, keys) && collect(node.otherwise, keys);
  });
}

}  // namespace

std::optional<Keys> Template::keys_read() const {
  if (program_->error || program_->changes_data) return std::nullopt;
  Keys keys;
  for (const auto& [name, nodes] : program_->templates) {
    if (!collect(nodes, keys)) return std::nullopt;
  }
  return keys;
}

}  // namespace appset::gotemplate
