// A row's log-likelihood is written as a jet in three quantities: the incidence predictor, log Su
// at the row's time, and either the log hazard there or log Su at the end of its interval. The
// chain rule then carries it to the distribution's parameters, so structures and families stay
// apart.
#include "estimators/parametric/rows.hpp"

#include "estimators/parametric/expanders.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN
namespace {

using J = Jet<Pack, 3>;

/// Works on one pack of rows at a time. Without `kSecondOrder`, the Hessians go unread, and so the
/// compiler drops them.
template <bool kSecondOrder>
class RowEvaluator {
 public:
  RowEvaluator(const ParametricForm& form, const ParametricRows& rows)
      : form_(&form),
        rows_(&rows),
        expander_(pack_expander(*form.distribution, kSecondOrder)),
        size_(form.distribution->parameter_count()) {}

  /// In variable 0, the incidence predictor, and then the parameters. Not yet weighted.
  const Expansion<Pack>& evaluate(std::size_t first_row) {
    first_row_ = first_row;
    for (std::size_t j = 0; j < size_; ++j)
      parameters_[j] = load_like_first(rows_->predictors[j + 1].data());
    if (form_->has_cure())
      tails_ = log_incidence(form_->link, load_like_first(rows_->predictors[0].data()));
    total_.value = 0.0;
    for (std::size_t i = 0; i <= size_; ++i) total_.gradient[i] = 0.0;
    for (std::size_t k = 0; kSecondOrder && k < pair_index(size_ + 1, 0); ++k)
      total_.hessian[k] = 0.0;

    const Pack time = load_like_first(rows_->time);
    expand_at(time, survival_, third_);
    if (rows_->barrier > 0) add_barrier();
    add_outcome(time);
    if (rows_->entry != nullptr) add_entry();
    return total_;
  }

 private:
  /// Spare lanes repeat the first row, so that they compute nothing illegal. Their weight is 0.
  Pack load_like_first(const double* values) const {
    return Pack::load(values + first_row_, rows_->count - first_row_, values[first_row_]);
  }

  /// Sets `target` to `source` in the chosen lanes, or to 0 if there is no source.
  void overwrite(Mask lanes, const Expansion<Pack>* source, Expansion<Pack>& target) const {
    const auto set = [&](auto entry_of) {
      entry_of(target) =
          select(lanes, source == nullptr ? Pack(0.0) : entry_of(*source), entry_of(target));
    };
    set([](auto& x) -> auto& { return x.value; });
    for (std::size_t i = 0; i < size_; ++i) set([i](auto& x) -> auto& { return x.gradient[i]; });
    for (std::size_t k = 0; kSecondOrder && k < pair_index(size_, 0); ++k)
      set([k](auto& x) -> auto& { return x.hessian[k]; });
  }

  /// At time 0, both parts are set to 0.
  void expand_at(Pack time, Expansion<Pack>& log_survival, Expansion<Pack>& log_hazard) const {
    const Mask at_origin = time == 0.0;
    const Pack positive = select(at_origin, 1.0, time);
    expander_(form_->distribution->knots(), {positive, log(positive)}, parameters_.data(),
              log_survival, log_hazard);
    if (!any(at_origin)) return;
    overwrite(at_origin, nullptr, log_survival);
    overwrite(at_origin, nullptr, log_hazard);
  }

  Shares<J> shares() const { return Shares<J>::from(tails_); }

  [[gnu::flatten]] void add_outcome(Pack time) {
    const Mask had_event = load_like_first(rows_->event) > 0.0;
    const Pack upper = rows_->upper == nullptr ? time : load_like_first(rows_->upper);
    const Mask in_interval = had_event && upper > time;
    overwrite(!had_event, nullptr, third_);  // a censored row's hazard need not exist
    if (any(in_interval)) {
      expand_at(select(in_interval, upper, time), other_survival_, other_hazard_);
      overwrite(in_interval, &other_survival_, third_);
    }
    const J log_latency = J::variable(1, survival_.value);
    const J third = J::variable(2, third_.value);
    const J log_survival = log_population_survival(form_->structure, shares(), log_latency);
    J log_event =
        log_population_density(form_->structure, shares(), log_latency + third, log_survival);
    if (rows_->expected != nullptr || any(in_interval)) {
      adjust_event(in_interval, log_latency, third, log_survival, log_event);
    }
    add(select(had_event, log_event, log_survival), survival_, third_);
  }

  /// For background mortality, and for events known only to lie in an interval.
  [[gnu::noinline]] void adjust_event(Mask in_interval, const J& log_latency, const J& third,
                                      const J& log_survival, J& log_event) const {
    const Pack expected = rows_->expected == nullptr ? 0.0 : load_like_first(rows_->expected);
    if (rows_->expected != nullptr) log_event = log_add(log_survival + log(expected), log_event);
    if (!any(in_interval)) return;
    const J fall = population_fall(form_->structure, shares(), log_latency, log_survival, third);
    const J chance = select(in_interval, expected + (1.0 - expected) * fall, J::constant(1.0));
    log_event = select(in_interval, log_survival + log(chance), log_event);
  }

  /// Divides by the whole population's survival at entry.
  [[gnu::noinline]] void add_entry() {
    expand_at(load_like_first(rows_->entry), other_survival_, other_hazard_);
    add(-log_population_survival(form_->structure, shares(), J::variable(1, other_survival_.value)),
        other_survival_, other_survival_);
  }

  [[gnu::noinline]] void add_barrier() {
    const Pack weight = rows_->barrier;
    if (form_->distribution->is_spline()) add_spline_barrier(weight, survival_, third_);
    for (const double time : rows_->guard_times) {
      if (first_row_ >= rows_->guarded_rows) break;
      expand_at(time, other_survival_, other_hazard_);
      add_spline_barrier(weight / static_cast<double>(rows_->guard_times.size()), other_survival_,
                         other_hazard_);
    }
    if (form_->has_cure() && form_->link == Link::identity) {
      add((shares().log_cured + shares().log_uncured) * weight, survival_, survival_);
    }
  }

  /// A latent-cure spline has two bounds, a density of 0 and a survival of 0, and feels both.
  void add_spline_barrier(Pack weight, const Expansion<Pack>& log_survival,
                          const Expansion<Pack>& log_hazard) {
    const double survival_logs =
        form_->distribution->info().knots == KnotRule::latent_spline ? 2 : 0;
    add((J::variable(1, log_survival.value) * survival_logs + J::variable(2, log_hazard.value)) *
            weight,
        log_survival, log_hazard);
  }

  /// The chain rule, for f in (incidence predictor, u, v).
  void add(const J& f, const Expansion<Pack>& u, const Expansion<Pack>& v) {
    const auto bend = [&](std::size_t i, std::size_t j) { return f.hessian[pair_index(i, j)]; };
    total_.value = total_.value + f.value;
    total_.gradient[0] = total_.gradient[0] + f.gradient[0];
    if constexpr (kSecondOrder) total_.hessian[0] = total_.hessian[0] + f.hessian[0];
    for (std::size_t i = 0; i < size_; ++i) {
      const Pack du = u.gradient[i];
      const Pack dv = v.gradient[i];
      total_.gradient[i + 1] = total_.gradient[i + 1] + f.gradient[1] * du + f.gradient[2] * dv;
      if constexpr (!kSecondOrder) continue;
      Pack* row = &total_.hessian[pair_index(i + 1, 0)];
      row[0] = row[0] + bend(1, 0) * du + bend(2, 0) * dv;
      const Pack by_u = bend(1, 1) * du + bend(2, 1) * dv;
      const Pack by_v = bend(2, 1) * du + bend(2, 2) * dv;
      for (std::size_t j = 0; j <= i; ++j) {
        const std::size_t k = pair_index(i, j);
        row[j + 1] = row[j + 1] + f.gradient[1] * u.hessian[k] + f.gradient[2] * v.hessian[k] +
                     by_u * u.gradient[j] + by_v * v.gradient[j];
      }
    }
  }

  const ParametricForm* form_;
  const ParametricRows* rows_;
  PackExpander expander_;
  std::size_t size_;
  std::size_t first_row_ = 0;
  LogTails<Pack> tails_{};
  std::array<Pack, kMaxParameters> parameters_;
  Expansion<Pack> survival_;
  Expansion<Pack> third_;
  Expansion<Pack> other_survival_;
  Expansion<Pack> other_hazard_;
  Expansion<Pack> total_;
};

template <bool kSecondOrder>
double sum_rows(const ParametricForm& form, const ParametricRows& rows,
                const ParametricDerivatives& out) {
  RowEvaluator<kSecondOrder> evaluator(form, rows);
  Pack sum = 0.0;
  for (std::size_t i = 0; i < rows.count; i += kLanes) {
    const Expansion<Pack>& row = evaluator.evaluate(i);
    const Pack weight = Pack::load(rows.weight + i, rows.count - i);
    sum = sum + weight * row.value;
    row.value.store(&(*out.values)[i]);
    for (std::size_t k = 0; k < out.score.size(); ++k)
      (weight * row.gradient[k]).store(&out.score[k][i]);
    for (std::size_t k = 0; k < out.information.size(); ++k)
      (-weight * row.hessian[k]).store(&out.information[k][i]);
  }
  return sum_of_lanes(sum);
}

}  // namespace
PLATEAU_ISA_END

template <>
double compiled_parametric_rows<PLATEAU_THIS_ISA>(const ParametricForm& form,
                                                  const ParametricRows& rows,
                                                  const ParametricDerivatives& out) {
  return out.information.empty() ? sum_rows<false>(form, rows, out)
                                 : sum_rows<true>(form, rows, out);
}

}  // namespace plateau
