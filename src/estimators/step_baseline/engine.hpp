// What all fits of a step baseline share, whatever shape their rows have.
#pragma once

#include "estimators/step_baseline/baseline_likelihood.hpp"
#include "estimators/step_baseline/request.hpp"
#include "model/step_baseline.hpp"

namespace plateau {

class StepEngine : public Engine {
 public:
  const Sample& sample() const final { return sample_; }
  FitPoint blank_start() const final { return start_from_plateau(overview_.steady_plateau); }
  Peak climb(const DesignMatrix& columns, FitPoint start, const Steering& steering,
             Precision precision, Job& job) const final;
  Model fit(const Steering* penalty, Job& job) const final;
  Model model_at(const Peak& peak, Job& job) const final;

 protected:
  /// What the rows show before any fit.
  struct Overview {
    double last_event = 0;
    double kaplan_meier = kMissing;
    double steady_plateau = 0;
    bool well_followed = true;
  };

  StepEngine(StepRequest request, Sample sample)
      : request_(std::move(request)), sample_(std::move(sample)) {}

  const StepRequest& request() const { return request_; }
  Sample& edit_sample() { return sample_; }

  /// To be called once the design is complete. `risk` is that of all the rows.
  void complete(const RiskTable& risk, double follow_up, bool well_followed);

  virtual std::unique_ptr<BaselineLikelihood> likelihood(const DesignMatrix& columns,
                                                         const Steering& steering, bool keep_scores,
                                                         Job& job) const = 0;
  virtual FitPoint start_from_plateau(double plateau) const = 0;

  /// A start that is already near the maximum, if one can be had cheaply.
  virtual std::optional<FitPoint> close_start(const Unpenalised& /*steering*/, Job& /*job*/) const {
    return std::nullopt;
  }

  /// One for each stratum, with its times and its tail. Each jump belongs to one of the times.
  virtual std::vector<StepBaseline> blank_baselines() const = 0;

  /// Adds to the statistics, or corrects them.
  virtual void describe(const Peak& peak, Model& model, Job& job) const = 0;

  /// Cox's partial log-likelihood is the full one, at the best baseline, less sum d (log d - 1).
  double partial_log_likelihood(double full, std::span<const double> events) const;

 private:
  NewtonSettings settings(Precision precision) const {
    return {request_.max_iterations, sample_.total_weight, precision};
  }
  FitPoint first_start(const Unpenalised& plain, Job& job) const;
  std::vector<FitPoint> starts_along_ridges(Job& job) const;
  NewtonResult try_starts(std::vector<FitPoint> starts, NewtonResult best,
                          BaselineLikelihood& likelihood, Job& job) const;
  NewtonResult challenge(NewtonResult best, BaselineLikelihood& likelihood,
                         const Unpenalised& plain, Warnings& warnings, Job& job) const;
  void report(const Peak& peak, Warnings warnings, Model& model, Job& job) const;

  StepRequest request_;
  Sample sample_;
  Overview overview_;
};

/// Reads the options, refuses any that are left unread, and prepares the rows.
std::unique_ptr<Engine> step_engine(Transformation transformation, const Table& data,
                                    OptionReader& options, Job& job, const Refit& refit,
                                    std::string_view purpose);

}  // namespace plateau
