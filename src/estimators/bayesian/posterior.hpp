// What a Bayesian model gives the chains and the report.
//
// A draw is a list of numbers: the model's coefficients, then its named extras, then whatever else
// its curves need.
#pragma once

#include <memory>

#include "design/design_matrix.hpp"
#include "estimators/bayesian/draws.hpp"
#include "estimators/plain_rows.hpp"
#include "model/model.hpp"
#include "numerics/mixing.hpp"
#include "numerics/newton.hpp"
#include "numerics/no_u_turn.hpp"

namespace plateau {

/// The rows of a fit. Each span has an entry for each of the design's.
struct Groundwork {
  const Model* outline;
  const Sample* sample;
  const DesignMatrix* design;
  std::span<const uint32_t> table_rows;
  std::span<const double> event;
  std::span<const double> patient_weights;
};

/// Shifts of the two predictors that the rows of a region share. By default there are none.
struct RowEffects {
  std::span<const uint32_t> region = {};  ///< by row
  std::span<const double> values = {};    ///< each region's in the incidence, then in the latency
  std::span<double> slopes = {};          ///< if not empty, receives the derivatives in those

  /// `part` is 0 for the incidence and 1 for the latency.
  void shift(std::size_t part, Range rows, BlockValues& predictors) const;
  void collect(std::size_t part, Range rows, const BlockValues& scores) const;
};

/// One chain.
class Walker {
 public:
  Walker() = default;
  virtual ~Walker() = default;
  Walker(const Walker&) = delete;
  Walker& operator=(const Walker&) = delete;

  virtual NoUTurn& sampler() = 0;
  virtual StepTally step(RandomStream& random) = 0;
  virtual std::vector<double> draw() const = 0;
};

/// Every method is safe to call from several threads.
class Posterior {
 public:
  explicit Posterior(const Groundwork& ground) : ground_(ground) {}
  virtual ~Posterior() = default;
  Posterior(const Posterior&) = delete;
  Posterior& operator=(const Posterior&) = delete;

  const Groundwork& ground() const { return ground_; }
  std::size_t coefficient_count() const { return ground_.design->coefficient_count(); }

  virtual std::unique_ptr<Walker> start_chain(RandomStream& random) const = 0;
  virtual std::vector<std::string> extra_names() const { return {}; }
  virtual RowEffects effects_at(std::span<const double> /*draw*/) const { return {}; }

  /// Sets each row's log-likelihood, not weighted.
  virtual void row_values(std::span<const double> draw, const RowEffects& effects,
                          std::span<double> values) const = 0;

  /// One draw that stands for several.
  virtual std::vector<double> centre_of(const Draws& draws,
                                        std::span<const std::size_t> chosen) const {
    return mean_draw(draws, chosen);
  }

  /// Gives a model, which has the draw's coefficients, its curves.
  virtual void install(std::span<const double> draw, Model& model) const = 0;

  /// The model at a draw, with the report that any fit has.
  virtual Model model_at(std::span<const double> draw, const NewtonResult& result,
                         Job& job) const = 0;

  /// Completes the model at `centre`. `effects` judges each of RowEffects::values.
  virtual void describe(const Draws& /*draws*/, std::span<const double> /*centre*/,
                        std::span<const Mixing> /*effects*/, Model& /*model*/, Job& /*job*/) const {
  }

 private:
  Groundwork ground_;
};

/// One with a gradient in every unknown, which the No-U-Turn sampler explores by itself. It does
/// so in coordinates of the model's choosing, which are free of the data's units.
class SmoothPosterior : public Posterior {
 public:
  using Posterior::Posterior;

  virtual const Launch& launch() const = 0;

  /// As LogDensity. The gradient starts at 0.
  virtual double log_density(std::span<const double> point, std::span<double> gradient,
                             const RowEffects& effects) const = 0;
  virtual std::vector<double> draw_at(std::span<const double> point) const = 0;

  std::unique_ptr<Walker> start_chain(RandomStream& random) const final;
};

Groundwork groundwork_of(const PlainRows& plain);

/// Posterior::model_at, for one of plain rows.
Model plain_model_at(const Posterior& posterior, const PlainRows& plain,
                     std::span<const double> draw, const NewtonResult& result, Job& job);

/// The shape of a normal density with this information, whatever the signs of its curvatures.
DensityShape shape_from(const Matrix& information, const Metric& metric);

/// The patients' mean cure probability, with `shift` added to every incidence predictor.
double mean_cure(const Groundwork& ground, std::span<const double> coefficients,
                 const RowEffects& effects, double shift, Isa isa);

}  // namespace plateau
