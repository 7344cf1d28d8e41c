// The two-part nomogram. In each part a patient's values give points, and their total gives the
// chance of cure, or the survival of the uncured. More points are always worse.
#pragma once

#include "evaluation/analysis.hpp"

namespace plateau {

/// Where every axis starts and ends, in pixels.
inline constexpr double kNomogramLeft = 250;
inline constexpr double kNomogramRight = 900;

/// A row for each tick: part, axis, kind (points, number, levels, total or outcome), label, value,
/// points and x, the pixel at which it is drawn.
Table nomogram(Analysis& analysis);

std::string draw_nomogram(const Table& table, Analysis& analysis);

}  // namespace plateau
