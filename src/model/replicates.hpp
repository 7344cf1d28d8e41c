// What a model's bootstrap replicates say. They are a table with a row each: the leading columns,
// one for each coefficient and, from clusters under a step baseline, some of its cumulative
// hazards. A coefficient that diverged is infinite; one that could not be estimated is missing.
#pragma once

#include "model/coefficients.hpp"
#include "model/intervals.hpp"
#include "table/row_writer.hpp"

namespace plateau {

/// seed, replicate and status (ok, diverged, lacks_level or failed); then what all replicates of
/// one run share: model_check, cluster, stratify, units and dependent (1 if a row is not one
/// independent patient); then cure_fraction and the coefficients.
std::vector<Heading> replicate_headings(const Model& model);

/// A number that tells one fit from another.
double model_check(const Model& model);

struct Inference {
  double standard_error = kMissing;
  Interval interval = {};
  double p = kMissing;
};

/// For each coefficient: from the posterior or the replicates if there are any, and otherwise
/// Wald's. After selection there is none.
std::vector<Inference> infer(const Model& model, const std::vector<Coefficient>& coefficients);

/// For each coefficient, the share of the replicates in which it is not 0.
std::vector<double> selected_shares(const Model& model);

/// The model with these replicates beside any that it has. One that it has already counts once.
Model with_replicates(Model model, const Table& replicates);

}  // namespace plateau
