#include "estimators/clusters.hpp"

#include <cmath>
#include <unordered_map>

namespace plateau {

Clusters Clusters::of(const Sample& sample, std::span<const uint32_t> rows) {
  const Column& cluster = *sample.outcomes.cluster;
  Clusters clusters{&cluster};
  std::unordered_map<double, uint32_t> numbers;
  Buffer<uint32_t> by_table_row(cluster.size());
  for (const uint32_t row : sample.rows) {
    const double key = cluster.is_text() ? cluster.codes[row] : cluster.numbers[row];
    if (std::abs(key) > 0x1p53)
      cluster.fail_at(row,
                      "this identifier has more digits than a number can hold. Start identifiers "
                      "with a letter.");
    const auto [entry, is_new] = numbers.try_emplace(key, static_cast<uint32_t>(numbers.size()));
    if (is_new) clusters.examples.push_back(row);
    by_table_row[row] = entry->second;
  }
  if (clusters.size() < 2)
    fail(Fault::data, "Column ", in_quotes(cluster.name),
         " has a single cluster, which shows nothing of how clusters differ. Leave option cluster "
         "out.");
  clusters.of_row.resize(rows.size());
  std::ranges::transform(rows, clusters.of_row.begin(),
                         [&](uint32_t row) { return by_table_row[row]; });
  return clusters;
}

std::vector<double> Clusters::copies(std::span<const double> weights,
                                     std::span<const uint32_t> rows) const {
  std::vector<double> all(size());
  for (std::size_t i = 0; i < of_row.size(); ++i) {
    double& own = all[of_row[i]];
    if (own != 0 && own != weights[i])
      column->fail_at(rows[i],
                      "this cluster's rows differ in weight, but here a weight counts copies of a "
                      "whole cluster. Repeat the rows instead.");
    own = weights[i];
  }
  return all;
}

double Clusters::sandwich_factor(std::size_t parameters, Warnings& warnings) const {
  constexpr std::size_t kFewClusters = 30;
  if (size() <= parameters) {
    fail(Fault::data, "Column ", in_quotes(column->name), " has ", size(),
         " clusters, but sandwich errors need more than the ", parameters,
         " parameters. Leave option cluster out, or make it a factor in the model.");
  }
  if (size() >= kFewClusters) return 1;
  const double factor = static_cast<double>(size()) / static_cast<double>(size() - parameters);
  warnings.push_back(
      {"few_clusters",
       concat("With only ", size(),
              " clusters a sandwich is too small, so the variances were multiplied by ",
              format_rounded(factor, 3), ". They are still rough.")});
  return factor;
}

}  // namespace plateau
