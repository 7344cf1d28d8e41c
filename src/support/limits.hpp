// Sizes past which input is refused. docs/errors.md lists them for users.
#pragma once

#include <cstddef>

namespace plateau {

inline constexpr std::size_t kMaxRows = 2'000'000'000;  // row numbers fit in 32 bits
inline constexpr std::size_t kMaxColumns = 100'000;
inline constexpr std::size_t kMaxLevels = 1'000;
inline constexpr std::size_t kMaxGroups = 100;
inline constexpr std::size_t kMaxReplicateCells = 50'000'000;
inline constexpr std::size_t kMaxDrawCells = 200'000'000;
inline constexpr std::size_t kMaxRegions = 20'000;
inline constexpr std::size_t kMaxBorders = 500'000;
inline constexpr std::size_t kMaxCoefficients = 2'000;
inline constexpr std::size_t kMaxCandidates = 20'000;  // columns that a penalty selects among
inline constexpr std::size_t kMaxPredictors = 32;  // incidence and the parameters of the latency
inline constexpr std::size_t kMaxFormulaNesting = 32;
inline constexpr std::size_t kMaxExpressionSize = 200;  // numbers, names and operators in one term
inline constexpr std::size_t kMaxSplineDf = 50;
inline constexpr std::size_t kMaxKernelSteps = 1'024;  // beyond this, event times are binned
inline constexpr std::size_t kMaxThreads = 1'024;
inline constexpr std::size_t kMaxModelFileBytes = std::size_t{1} << 30U;
inline constexpr std::size_t kMaxModelFileNesting = 16;
inline constexpr std::size_t kMaxModelFileValues = 2'000'000;  // a packed array counts as one
inline constexpr double kMaxMagnitude = 1e100;                 // sums of squares stay finite

}  // namespace plateau
