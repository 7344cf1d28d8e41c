// A model's main results in one piece of text.
#pragma once

#include <string>

#include "model/model.hpp"

namespace plateau {

/// For people: the model, its warnings, the cure fraction and the coefficients.
std::string text_summary(const Model& model);

/// One object with statistics, coefficients, cure_fraction and warnings.
std::string json_summary(const Model& model);

/// The opening lines of the text summary.
std::vector<std::string> summary_sentences(const Model& model);

}  // namespace plateau
