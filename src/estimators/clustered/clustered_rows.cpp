#include "estimators/clustered/clustered_rows.hpp"

namespace plateau {
namespace {

Clusters clusters_for_effects(const Engine& engine, std::string_view user) {
  const auto [form, outcomes, events] = pieces_of(engine);
  if (form.structure == Structure::nonmixture || form.has_bounds() ||
      form.distribution->is_monotone() || !outcomes->entry.empty())
    fail(Fault::option, user,
         " cannot be combined with structure nonmixture, link identity, a spline latency_model or "
         "entry.");
  return Clusters::of(engine.sample(), engine.table_rows());
}

}  // namespace

ClusteredRows::ClusteredRows(const Engine& engine, std::string_view user, Job& job)
    : weighted_design_(&engine.design()),
      clusters_(clusters_for_effects(engine, user)),
      copies_(clusters_.copies(engine.design().weights(), engine.table_rows())),
      order_(group()),
      design_(engine.design(), order_, Buffer<double>(order_.size(), 1.0), job),
      outcomes_(pieces_of(engine).outcomes->select(order_, job)),
      likelihood_(pieces_of(engine).form, design_, outcomes_, job) {}

Buffer<uint32_t> ClusteredRows::group() {
  starts_.resize(clusters_.size() + 1);
  for (const uint32_t cluster : clusters_.of_row) ++starts_[cluster + 1];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  std::vector<std::size_t> next = starts_;
  Buffer<uint32_t> order(clusters_.of_row.size());
  for (uint32_t i = 0; i < order.size(); ++i) order[next[clusters_.of_row[i]]++] = i;
  return order;
}

std::shared_ptr<const Input> ClusteredRows::as_input() const {
  std::vector<std::string> labels;
  labels.reserve(clusters_.size());
  for (const uint32_t row : clusters_.examples) labels.push_back(clusters_.column->cell_text(row));
  return cluster_input(clusters_.column->name, std::move(labels));
}

void ClusterProbe::move_to(std::size_t cluster, std::span<const double> coefficients) {
  rows_ = all_->rows_of(cluster);
  const ParametricLikelihood& likelihood = all_->likelihood();
  while (spaces_.size() * kBlockRows < rows_.size()) spaces_.emplace_back(likelihood.form());
  for (Buffer<double>& values : unshifted_) values.assign(rows_.size(), 0.0);
  for_each_block(rows_, [&](Range block) {
    RowWorkspace& space = spaces_[(block.begin - rows_.begin) / kBlockRows];
    likelihood.set_predictors(coefficients, block, space);
    for (std::size_t v = space.first_variable; v < 2; ++v)
      std::copy_n(space.predictors[v].begin(), block.size(),
                  &unshifted_[v][block.begin - rows_.begin]);
  });
}

ShiftedValue ClusterProbe::evaluate(Shifts shifts) {
  ShiftedValue sums;
  for_each_block(rows_, [&](Range block) {
    const std::size_t first = block.begin - rows_.begin;
    RowWorkspace& space = spaces_[first / kBlockRows];
    for (std::size_t i = 0; i < block.size(); ++i) {
      space.predictors[0][i] = unshifted_[0][first + i] + shifts.incidence;
      space.predictors[1][i] = unshifted_[1][first + i] + shifts.latency;
    }
    sums.value += all_->likelihood().evaluate_rows(block, 0, space);
    const auto total = [&](const BlockValues& values) {
      return std::reduce(values.begin(), values.begin() + block.size());
    };
    for (std::size_t k = 0; k < 2; ++k) sums.score[k] += total(space.score[1 - k]);
    for (std::size_t k = 0; k < 3; ++k) sums.information[k] += total(space.information[2 - k]);
  });
  return sums;
}

}  // namespace plateau
