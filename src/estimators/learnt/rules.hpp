// A fitted tree in the user's words and units.
#pragma once

#include "design/encoding.hpp"
#include "learners/learner.hpp"
#include "model/features.hpp"

namespace plateau {

/// A row for each node, with each followed by those below it. `function` must be one tree.
Table tree_rules(const LearntFunction& function, Calibration calibration, const Features& features,
                 const Lesson& lesson, const Encoding& encoding);

}  // namespace plateau
