// The rows of a table that a fit uses, and the encoding learnt from them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "design/encoding.hpp"
#include "design/outcomes.hpp"
#include "support/job.hpp"

namespace plateau {

inline constexpr Option kReference{
    .name = "reference",
    .help =
        "Reference levels, as in \"arm=Placebo, stage=II\". Otherwise the first level in "
        "sorted order is the reference."};

struct SampleSpec {
  OutcomeSpec outcomes;
  std::vector<DesignSpec> designs;
  std::string references;
};

/// The table must outlive this.
struct Sample {
  Outcomes outcomes;
  Encoding encoding = {};
  InputColumns inputs{0};
  Buffer<uint32_t> rows = {};  ///< those with no gap in a used column and a weight above 0
  std::size_t dropped = 0;     ///< rows with a gap
  std::size_t events = 0;      ///< rows with an event
  double total_weight = 0;
  double event_weight = 0;
  Warnings warnings = {};
};

Sample draw_sample(const Table& table, const SampleSpec& spec, Job& job);

}  // namespace plateau
