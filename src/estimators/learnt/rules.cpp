#include "estimators/learnt/rules.hpp"

#include "learners/trees.hpp"
#include "model/learnt_surface.hpp"
#include "model/link.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

struct NodeTally {
  double patients = 0;
  double cured = 0;
  double left_end = -kInfinity;  ///< the greatest value that went left
  double right_end = kInfinity;
};

/// The number with the fewest digits that parts the same patients as the cut does.
std::string round_cut(double cut, double below, double above) {
  for (int digits = 2; digits < 15; ++digits) {
    std::string text = format_rounded(cut, digits);
    const double rounded = parse_number(text).value_or(kMissing);
    if (rounded > below && rounded < above) return text;
  }
  return format_number(cut);
}

/// For the left child and for the right.
std::array<std::string, 2> conditions(const TreeNode& node, const NodeTally& tally,
                                      const Features& features, const Encoding& encoding) {
  const DesignColumn& column = features.column(node.feature);
  if (column.atoms.size() == 1 && column.atoms[0].kind == Atom::Kind::level &&
      column.atoms[0].expression.kind == Expression::Kind::input) {
    const Input& factor = encoding.inputs[column.atoms[0].expression.input];
    const std::string level = factor.level_name(static_cast<std::size_t>(
        std::ranges::find(factor.levels, column.atoms[0].level) - factor.levels.begin()));
    return {concat(factor.name, " is not ", level), concat(factor.name, " is ", level)};
  }
  const Scaling& scaling = features.scaling(node.feature);
  const std::string cut = round_cut(scaling.undo(node.value), scaling.undo(tally.left_end),
                                    scaling.undo(tally.right_end));
  return {concat(column.name, " <= ", cut), concat(column.name, " > ", cut)};
}

std::vector<NodeTally> tally_nodes(const Tree& tree, Calibration calibration,
                                   const Lesson& lesson) {
  std::vector<NodeTally> tallies(tree.size());
  for (std::size_t i = 0; i < lesson.size(); ++i) {
    const double cure = cure_probability(
        Link::logit,
        within_reason(calibration(bounded_log_odds(leaf_value(tree, lesson.features, i)))));
    for (std::size_t k = 0;;) {
      NodeTally& tally = tallies[k];
      tally.patients += lesson.weight[i];
      tally.cured += lesson.weight[i] * cure;
      if (tree[k].is_leaf()) break;
      const double value = lesson.features(i, tree[k].feature);
      if (value > tree[k].value) {
        tally.right_end = std::min(tally.right_end, value);
        k = tree[k].left + 1;
      } else {
        tally.left_end = std::max(tally.left_end, value);
        k = tree[k].left;
      }
    }
  }
  return tallies;
}

}  // namespace

Table tree_rules(const LearntFunction& function, Calibration calibration, const Features& features,
                 const Lesson& lesson, const Encoding& encoding) {
  const Tree& tree = dynamic_cast<const TreeSum&>(function).trees()[0];
  const std::vector<NodeTally> tallies = tally_nodes(tree, calibration, lesson);
  struct Visit {
    std::size_t node;
    double depth;
    std::string condition;
    std::string rule;
  };
  RowWriter table({"depth", words("condition"), flags("leaf"), "n", "cure", words("rule")});
  for (std::vector<Visit> waiting{{0, 0, "everyone", "everyone"}}; !waiting.empty();) {
    const Visit visit = std::move(waiting.back());
    waiting.pop_back();
    const TreeNode& node = tree[visit.node];
    const NodeTally& tally = tallies[visit.node];
    table.add({visit.depth, visit.condition, node.is_leaf() ? 1.0 : 0.0, tally.patients,
               tally.cured / tally.patients, visit.rule});
    if (node.is_leaf()) continue;
    const std::array<std::string, 2> sides = conditions(node, tally, features, encoding);
    for (const std::size_t side : {1U, 0U})
      waiting.push_back({node.left + side, visit.depth + 1, sides[side],
                         visit.node == 0 ? sides[side] : concat(visit.rule, " and ", sides[side])});
  }
  return table.finish();
}

}  // namespace plateau
