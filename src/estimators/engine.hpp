// A likelihood that is ready to be maximised, once or many times, with or without a penalty.
// Selection, Firth's penalty and presmoothing are written against this, and so serve every latency.
#pragma once

#include <memory>

#include "design/design_matrix.hpp"
#include "model/model.hpp"
#include "nonparametric/risk_table.hpp"
#include "numerics/newton.hpp"
#include "numerics/steering.hpp"

namespace plateau {

struct FitPoint {
  std::vector<double> coefficients;
  Buffer<double> jumps = {};  ///< of a step baseline, if there is one
};

/// For each predictor and row: the derivative of the log-likelihood in that predictor.
using RowScores = std::vector<Buffer<double>>;

struct Peak {
  FitPoint point;
  NewtonResult result;  ///< its value is the log-likelihood, with no cost taken off
  RowScores scores = {};
};

class Engine {
 public:
  Engine() = default;
  virtual ~Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  /// The model's structure, link, encoding and settings, and any parametric latency.
  const Model& outline() const { return outline_; }
  virtual const Sample& sample() const = 0;
  virtual const DesignMatrix& design() const = 0;

  /// The design's rows, which are in order of time. Fails, naming `user`, unless they are plain
  /// right-censored ones.
  virtual OrderedOutcomes plain_outcomes(std::string_view user) const = 0;

  /// The table's row for each of the design's. Empty unless they match one to one.
  virtual std::span<const uint32_t> table_rows() const { return {}; }

  /// By row, what counts towards a predictor's spread. Predictor 0 of a cure model counts patients.
  virtual std::span<const double> unit_weights(std::size_t /*predictor*/) const {
    return design().weights();
  }
  virtual double patients() const { return sample().total_weight; }

  /// No covariate has an effect here.
  virtual FitPoint blank_start() const = 0;

  /// `columns` has the rows of the design, and `start` a coefficient for each of its columns.
  /// Safe to call from several threads.
  virtual Peak climb(const DesignMatrix& columns, FitPoint start, const Steering& steering,
                     Precision precision, Job& job) const = 0;

  /// The maximum over all the columns, with standard errors. `penalty` may be null.
  virtual Model fit(const Steering* penalty, Job& job) const = 0;

  /// The model at a point, with no uncertainty.
  virtual Model model_at(const Peak& peak, Job& job) const = 0;

  /// The log-likelihood at given coefficients of all the columns, with the best baseline for them.
  Peak profile(FitPoint at, Precision precision, Job& job) const;

 protected:
  Model& edit_outline() { return outline_; }

 private:
  Model outline_;
};

/// A design in which the first `count` predictors are known: offsets, with no columns.
class HeldPredictors {
 public:
  HeldPredictors(const DesignMatrix& design, std::span<const double> coefficients,
                 std::size_t count);

  const DesignMatrix& design() const { return design_; }
  std::span<const double> values(std::size_t predictor) const { return values_[predictor]; }

 private:
  std::vector<Buffer<double>> values_;
  DesignMatrix design_;
};

}  // namespace plateau
