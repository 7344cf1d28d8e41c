// Turns a sample into what every learner needs: scaled features, weights and folds.
#pragma once

#include "design/design_matrix.hpp"
#include "learners/lesson.hpp"
#include "model/features.hpp"
#include "model/model.hpp"

namespace plateau {

struct Preparation {
  Features features;
  Lesson lesson;  ///< with no evidence yet
  Buffer<double> event;
};

/// `rows` are the table's, in order of time. `user` is as in "incidence_model forest".
Preparation prepare_lesson(const Design& design, const Sample& sample,
                           std::span<const uint32_t> rows, std::string_view user, double seed,
                           Job& job);

/// What a learnt model's report says of it.
struct HeldOutFindings {
  double log_likelihood;
  double without_learning;  ///< the same, with the learnt parts constant
  double auc;
  std::vector<std::pair<std::string, double>> tuning;
};

/// The area under the ROC curve of `scores`, where each row is a yes by its chance in `labels`.
double area_under_roc(std::span<const double> scores, std::span<const double> labels,
                      std::span<const double> weights, Job& job);

/// Completes a model's report. A learner has no count of parameters, and so no AIC.
void report_learning(const HeldOutFindings& findings, const Sample& sample, Model& model, Job& job);

}  // namespace plateau
