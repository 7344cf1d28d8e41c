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

struct LifeTable;

/// Which columns a fit drops. Selection keeps dependent ones, and its folds keep all, as centred.
enum class Screening { dependent, constant, none };

/// What a fit takes from its caller in place of the options and the table.
struct Refit {
  std::span<const double> weights = {};  ///< for each row of the table
  const Encoding* encoding = nullptr;
  std::shared_ptr<const LifeTable> life_table = {};
  std::span<const double> knots = {};
  Screening screening = Screening::dependent;
};

struct SampleSpec {
  OutcomeSpec outcomes;
  std::vector<DesignSpec> designs;
  std::string references;
  std::vector<std::string> also_required = {};  ///< further columns in which a gap drops the row
  Refit refit = {};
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
  Screening screening = Screening::dependent;
};

/// Learns the encoding from the rows, unless the refit has one.
Sample draw_sample(const Table& table, const SampleSpec& spec, Job& job);

/// The same for covariates with no outcomes: every complete row counts.
Encoding learn_encoding(const Table& table, const SampleSpec& spec, Job& job);

/// Uses a model's own encoding, and fails on a level that it does not know.
Sample draw_sample(const Table& table, const SampleSpec& spec, Encoding encoding, Job& job);

/// Fails on the first of `rows` for which `input` has no usable value. `source` says who needs it.
void check_input(const Input& input, const InputColumns& columns, std::size_t index,
                 std::span<const uint32_t> rows, std::string_view source);

}  // namespace plateau
