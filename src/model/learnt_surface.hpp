// An incidence predictor that a learner found.
#pragma once

#include "learners/learner.hpp"
#include "model/features.hpp"
#include "model/surface.hpp"

namespace plateau {

/// No data support more certainty than this, on the scale of the link.
inline double within_reason(double predictor) { return std::clamp(predictor, -12.0, 12.0); }

class LearntSurface final : public Surface {
 public:
  LearntSurface(Features features, std::shared_ptr<const LearntFunction> function,
                Calibration calibration)
      : features_(std::move(features)), function_(std::move(function)), calibration_(calibration) {}

  static std::shared_ptr<const Surface> load(const Document& saved, const Design& design) {
    const std::vector<double> line = saved["calibration"].numbers(2);
    return std::make_shared<LearntSurface>(Features::load(saved["scalings"], design),
                                           load_function(saved["function"], design.features.size()),
                                           Calibration{line[0], line[1]});
  }

  double value(const double* inputs) const override {
    Features::Room room;
    const std::span<const double> values = features_.of(inputs, room);
    return values.empty() ? kMissing : within_reason(calibration_((*function_)(values)));
  }

  bool holds_patients() const override { return function_->holds_rows(); }

  std::optional<Document> save_apart() const override {
    return Document::Fields{{"scalings", features_.save()},
                            {"function", function_->save()},
                            {"calibration", Document::of_numbers(std::array{calibration_.intercept,
                                                                            calibration_.slope})}};
  }

 private:
  Features features_;
  std::shared_ptr<const LearntFunction> function_;
  Calibration calibration_;
};

}  // namespace plateau
