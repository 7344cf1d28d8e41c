#include "distributions/distribution.hpp"

#include <functional>

#include "distributions/families.hpp"
#include "support/text.hpp"

namespace plateau {
namespace {

using Value = double (*)(Knots, const Time<double>&, const double*);
using Expander = void (*)(Knots, const Time<double>&, const double*, Expansion<double>&,
                          Expansion<double>&);

struct Formulas {
  const FamilyInfo* info;
  Value log_survival;
  Value log_hazard;
  Expander expand;
};

/// Inlined whole, so that the part not asked for is never computed.
template <class Family, bool kHazard>
[[gnu::flatten]] double value(Knots knots, const Time<double>& t, const double* p) {
  Expansion<double> log_survival;
  Expansion<double> log_hazard;
  expand<Family, 0>(knots, t, p, log_survival, log_hazard);
  return kHazard ? log_hazard.value : log_survival.value;
}

template <class Family>
struct FormulasOf {
  static constexpr Formulas kValue{&Family::kInfo, value<Family, false>, value<Family, true>,
                                   expand<Family, 2, double>};
};

constexpr auto kFormulas = Families::kTable<FormulasOf>;

std::size_t index_of(std::string_view name) {
  return static_cast<std::size_t>(std::ranges::find(kFamilyNames, name) - kFamilyNames.begin());
}

}  // namespace

const FamilyInfo& family_info(std::string_view name) { return *kFormulas.at(index_of(name)).info; }

bool knots_suit(KnotRule rule, Knots times) {
  constexpr std::array<std::size_t, 5> kFewest{0, 0, 2, 2, 3};
  const bool monotone = rule == KnotRule::monotone;
  const std::size_t most = rule == KnotRule::none ? 0 : kMaxParameters - (monotone ? 2 : 1);
  return times.size() >= kFewest[static_cast<std::size_t>(rule)] && times.size() <= most &&
         std::ranges::all_of(times,
                             [&](double time) {
                               return (time > 0 || (monotone && time == 0)) && std::isfinite(time);
                             }) &&
         std::ranges::adjacent_find(times, std::greater_equal()) == times.end();
}

Distribution::Distribution(std::string_view name, std::vector<double> knot_times, MonotoneForm form)
    : index_(index_of(name)),
      info_(&family_info(name)),
      form_(form),
      knot_times_(std::move(knot_times)),
      knots_(knot_times_) {
  if (is_monotone()) knots_.insert(knots_.begin(), {form.odds_rate, form.zero_tail ? 1.0 : 0.0});
  if (!is_spline()) return;
  for (double& knot : knots_) knot = std::log(knot);
}

std::string_view Distribution::latency_scale() const {
  if (form_.odds_rate == 0) return info_->latency_scale;
  return form_.odds_rate == 1 ? "log odds ratio" : "log odds-rate ratio";
}

std::size_t Distribution::parameter_count() const {
  switch (info_->knots) {
    case KnotRule::none:
      return info_->fixed_size();
    case KnotRule::pieces:

      return knots_.size() + 1;
    case KnotRule::monotone:
      return knot_times_.size() + 2;
    case KnotRule::spline:
      return knots_.size();
    default:
      return knots_.size() - 1;
  }
}

std::vector<std::string> Distribution::parameter_names() const {
  if (info_->knots == KnotRule::none) return split_list(info_->parameters);
  std::vector<std::string> names;
  for (std::size_t k = 1; k < parameter_count(); ++k) {
    const bool from_one = is_monotone() || info_->knots == KnotRule::spline;
    const char* stem = is_monotone() ? "c" : "s";
    names.push_back(
        concat(info_->knots == KnotRule::pieces ? "log_ratio" : stem, from_one ? k : k + 1));
  }
  return names;
}

double Distribution::log_survival(double time, double log_time, const double* parameters) const {
  return kFormulas[index_].log_survival(knots_, {time, log_time}, parameters);
}

double Distribution::log_hazard(double time, double log_time, const double* parameters) const {
  return kFormulas[index_].log_hazard(knots_, {time, log_time}, parameters);
}

LifetimeSlopes Distribution::slopes(double time, double log_time, const double* parameters) const {
  Expansion<double> log_survival;
  Expansion<double> log_hazard;
  kFormulas[index_].expand(knots_, {time, log_time}, parameters, log_survival, log_hazard);
  LifetimeSlopes result;
  std::copy_n(log_survival.gradient.begin(), parameter_count(), result.log_survival.begin());
  std::copy_n(log_hazard.gradient.begin(), parameter_count(), result.log_hazard.begin());
  return result;
}

std::array<double, 2> Distribution::spline(double log_time, const double* parameters) const {
  return info_->knots == KnotRule::spline
             ? Spline::basis(knots_, log_time).combine(parameters)
             : LatentSpline::basis(knots_, log_time).combine(parameters);
}

}  // namespace plateau
