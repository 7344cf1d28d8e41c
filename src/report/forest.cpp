#include "numerics/ticks.hpp"
#include "report/paper_tables.hpp"
#include "report/plots.hpp"
#include "report/svg.hpp"
#include "report/wording.hpp"

namespace plateau {
namespace {

constexpr double kForestWidth = 900;
constexpr double kAxisLeft = 420;
constexpr double kAxisRight = 680;
constexpr double kRowHeight = 19;

/// Ratios lie on a log scale, and other coefficients on a plain one.
class EffectAxis {
 public:
  explicit EffectAxis(std::span<const Effect> effects)
      : is_log_(effects[0].measure.ends_with("ratio")) {
    for (const Effect& effect : effects) {
      for (const double value : {effect.estimate, effect.interval.lower, effect.interval.upper}) {
        if (!std::isfinite(scaled(value))) continue;
        low_ = std::min(low_, scaled(value));
        high_ = std::max(high_, scaled(value));
      }
    }
    const double margin = high_ > low_ ? 0.06 * (high_ - low_) : 0.1;
    low_ -= margin;
    high_ += margin;
  }

  double no_effect() const { return is_log_ ? 1 : 0; }
  double x(double value) const {
    return kAxisLeft +
           (kAxisRight - kAxisLeft) * std::clamp((scaled(value) - low_) / (high_ - low_), 0.0, 1.0);
  }

  /// Nearest to no effect first, so that those are the ones that keep their labels.
  std::vector<double> ticks() const {
    std::vector<double> ticks =
        is_log_ ? round_ticks(std::exp(low_), std::exp(high_), 6) : round_ticks(low_, high_, 6);
    if (is_log_ && high_ - low_ > 1.5) {
      ticks.clear();
      for (int power = -12; power <= 12; ++power) {
        for (const double digit : {1.0, 2.0, 5.0}) {
          if (digit == 1 || high_ - low_ < 5) ticks.push_back(digit * std::pow(10.0, power));
        }
      }
      std::erase_if(ticks,
                    [&](double tick) { return scaled(tick) < low_ || scaled(tick) > high_; });
    }
    std::ranges::sort(ticks, {}, [&](double tick) { return std::abs(scaled(tick)); });
    return ticks;
  }

 private:
  double scaled(double value) const { return is_log_ ? std::log(value) : value; }

  bool is_log_;
  double low_ = 0;
  double high_ = 0;
};

double draw_axis(Svg& svg, const EffectAxis& axis, double top, double y) {
  svg.line({axis.x(axis.no_effect()), top}, {axis.x(axis.no_effect()), y}, {"#888", 1, "4 4"});
  svg.line({kAxisLeft, y}, {kAxisRight, y});
  LabelRow labels;
  for (const double tick : axis.ticks()) {
    svg.line({axis.x(tick), y}, {axis.x(tick), y + 4});
    const std::string text = format_rounded(tick, 4);
    if (labels.claim(axis.x(tick), text_width(text)))
      svg.text({axis.x(tick), y + 17}, text, {Anchor::middle});
  }
  return y + 46;
}

double draw_part(Svg& svg, const Model& model, std::span<const Effect> effects, double y) {
  const EffectAxis axis(effects);
  svg.text({12, y}, part_heading(model, effects[0]), {.room = kAxisLeft - 24, .bold = true});
  svg.text({kForestWidth - 12, y},
           concat("Estimate (", format_rounded(100 * model.level(), 6), "% CI)"),
           {.anchor = Anchor::end, .bold = true});
  const double top = y + 6;
  for (std::size_t k = 0; k < effects.size(); ++k) {
    const Effect& effect = effects[k];
    const bool has_levels = !effect.level.empty();
    if (has_levels && (k == 0 || effects[k - 1].variable != effect.variable))
      svg.text({12, y += kRowHeight}, effect.variable, {.room = kAxisLeft - 24});
    y += kRowHeight;
    svg.text({has_levels ? 28.0 : 12.0, y}, has_levels ? effect.level : effect.variable,
             {.room = kAxisLeft - 40});
    svg.text({kForestWidth - 12, y}, effect_text(effect),
             {Anchor::end, kForestWidth - kAxisRight - 24});
    if (!std::isnan(effect.interval.lower))
      svg.line({axis.x(effect.interval.lower), y - 4}, {axis.x(effect.interval.upper), y - 4},
               {series_colour(0), 1.6});
    if (!std::isnan(effect.estimate))
      svg.dot({axis.x(effect.estimate), y - 4}, effect.is_reference ? "#888" : series_colour(0));
  }
  return draw_axis(svg, axis, top, y + 10);
}

}  // namespace

std::string draw_forest(const Table& /*table*/, Analysis& analysis) {
  const std::vector<Effect> effects = effects_of(analysis.model());
  if (effects.empty())
    fail(Fault::option, "The model has no covariates, so there are no effects to draw.");
  const auto latency = std::ranges::find(effects, "latency", &Effect::part);
  Svg svg;
  double y = 52;
  for (const std::span<const Effect> part :
       {std::span(effects.begin(), latency), std::span(latency, effects.end())}) {
    if (!part.empty()) y = draw_part(svg, analysis.model(), part, y);
  }
  return svg.finish(kForestWidth, y - 18, "Effects of the covariates");
}

}  // namespace plateau
