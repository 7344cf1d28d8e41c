// What every estimator returns. A model never changes, so threads may share it.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "design/encoding.hpp"
#include "design/life_table.hpp"
#include "model/latency.hpp"
#include "model/link.hpp"
#include "model/structure.hpp"
#include "model/surface.hpp"
#include "model/uncertainty.hpp"

namespace plateau {

inline constexpr Option kLevel{.name = "level",
                               .type = OptionType::number,
                               .calls = kFitCall | kPredictCall | kAnalyseCall,
                               .default_value = "0.95",
                               .minimum = 0.01,
                               .maximum = 0.999999,
                               .help = "Coverage of confidence intervals."};

/// Clusters, as a factor with these levels.
inline std::shared_ptr<const Input> cluster_input(std::string name,
                                                  std::vector<std::string> labels) {
  std::vector<double> levels(labels.size());
  std::iota(levels.begin(), levels.end(), 0.0);
  return std::make_shared<const Input>(
      Input{std::move(name), std::move(labels), std::move(levels)});
}

/// What a fit found, beyond what prediction needs.
struct FitReport {
  OptionValues settings;     ///< the options that define the fit
  Table statistics = {};     ///< one row
  Table cure_fraction = {};  ///< one row, or none for a model without cure
  Table profile = {};        ///< profile-likelihood intervals, if asked for
  Table replicates = {};     ///< of the bootstrap, if asked for
  Warnings warnings = {};
  std::map<std::string, Table, std::less<>> tables = {};  ///< those of one estimator alone, by name
};

struct Model {
  Structure structure = Structure::mixture;
  Link link = Link::logit;
  Encoding encoding;  ///< its designs: incidence, if there is cure, then those of the latency
  std::vector<double> coefficients;        ///< of the centred columns
  std::vector<std::size_t> fixed;          ///< the positions of those that were not estimated
  std::shared_ptr<const Surface> surface;  ///< if not null, it is the incidence predictor
  std::shared_ptr<const Latency> latency;
  std::shared_ptr<const LifeTable> life_table;  ///< null unless fitted with one
  std::shared_ptr<const Input> cluster;         ///< null unless each has effects of its own
  Uncertainty uncertainty;
  std::vector<Model> ensemble;  ///< refits or draws; if there are any, intervals come from them
  double follow_up = 0;         ///< the longest time observed
  FitReport report;

  bool has_cure() const { return structure != Structure::none; }
  bool is_fixed(std::size_t coefficient) const {
    return std::ranges::count(fixed, coefficient) > 0;
  }
  std::size_t latency_design() const { return has_cure() ? 1 : 0; }

  /// Whether a penalty chose its columns.
  bool is_selected() const { return report.tables.contains("path"); }

  bool is_bayesian() const {
    return posterior() != nullptr || report.statistics.find("log_lambda") != nullptr;
  }

  /// Null unless it was sampled. The table's first rows are those of the coefficients.
  const Table* posterior() const {
    const auto found = report.tables.find("posterior");
    return found == report.tables.end() ? nullptr : &found->second;
  }

  bool is_learnt() const { return report.statistics.find("held_out_loglik") != nullptr; }

  /// Whether the latency has a predictor with coefficients.
  bool has_latency_terms() const { return !encoding.designs[latency_design()].spec.as_features; }

  bool has_start_stop_rows() const {
    return report.statistics.first_number("subjects") < report.statistics.first_number("n");
  }

  bool is_plain_cox() const {
    return latency->is_proportional() && structure != Structure::nonmixture;
  }

  /// Whether its predictions have intervals.
  bool has_intervals() const {
    return !ensemble.empty() || uncertainty.coverage() <= Coverage::one_patient;
  }

  /// The value that a fit option had.
  std::string_view setting(const Option& option) const {
    const auto found = report.settings.find(option.name);
    return found == report.settings.end() ? option.default_value : found->second;
  }

  /// The coverage of the intervals in the report.
  double level() const { return parse_number(setting(kLevel)).value_or(kMissing); }
};

}  // namespace plateau
