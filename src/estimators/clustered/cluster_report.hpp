// What a model with cluster effects reports of them.
#pragma once

#include "estimators/clustered/clustered_rows.hpp"

namespace plateau {

/// One set of values from the estimates' distribution, or from the posterior.
struct EffectsDraw {
  std::vector<double> coefficients;
  EffectsRoot root = {};
  std::vector<Shifts> clusters = {};
};

/// Gives a fitted model its effects, an ensemble of the `draws`, its cure fraction and its table of
/// clusters.
void add_cluster_effects(const ClusteredRows& rows, const EffectsDraw& estimate,
                         std::span<const EffectsDraw> draws, Model& model);

}  // namespace plateau
