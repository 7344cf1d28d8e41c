// Fits a model again to other weights on the same table, keeping its levels, terms and knots.
#pragma once

#include <optional>

#include "model/study.hpp"

namespace plateau {

class Refitter {
 public:
  /// `options` may name the outcome's columns afresh. The study and the table must outlive this.
  Refitter(const Study& study, const Table& data, const Options& options);

  /// Makes refits pay for the model's own kind of interval: by sandwich, or by bootstrap.
  void keep_uncertainty();

  /// Stops holding any covariate's coefficient at a given value, for refits that may lack it.
  void free_slopes();

  /// For variations on the model.
  Options& options() { return options_; }

  /// `weights` are by case. `encoding` stands in for the model's own.
  Model fit(std::span<const double> weights, Job& job, const Encoding* encoding = nullptr) const;

  /// Gives nothing if it fails.
  std::optional<Model> try_fit(std::span<const double> weights, Job& job,
                               const Encoding* encoding = nullptr) const;

 private:
  const Study* study_;
  const Table* data_;
  Options options_;
};

/// Whether a refit lost a coefficient, because a level or a term no longer varies.
inline bool lacks_a_term(const Model& refit, const Model& model) {
  return refit.coefficients.size() != model.coefficients.size();
}

}  // namespace plateau
