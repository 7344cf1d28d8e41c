// What a model does with each covariate, found by changing that covariate alone.
#pragma once

#include "evaluation/analysis.hpp"

namespace plateau {

/// Permutation importance, and each variable's share in "whether" and in "when".
Table importance(Analysis& analysis);

/// The mean chance of cure over a grid of one variable, or two.
Table partial_dependence(Analysis& analysis);
Table dependence_on(std::span<const std::size_t> inputs, Analysis& analysis);

/// The position among the model's inputs of the one with this name.
std::size_t find_input(const Model& model, std::string_view name);

}  // namespace plateau
