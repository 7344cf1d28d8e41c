// Parametric and spline models, by maximum likelihood.
#pragma once

#include "estimators/engine.hpp"
#include "estimators/estimator.hpp"
#include "estimators/parametric/likelihood.hpp"

namespace plateau {

inline constexpr Option kProfile{
    .name = "profile",
    .type = OptionType::boolean,
    .default_value = "false",
    .help = "For parametric models: add profile-likelihood intervals, as the table profile."};

/// Reads the options, refuses any that are left unread, and prepares the rows. `purpose`, if not
/// empty, says what beyond a plain fit the engine is for.
std::unique_ptr<Engine> parametric_engine(std::string_view family, const Table& data,
                                          OptionReader& options, Job& job, const Refit& refit,
                                          std::string_view purpose);

/// The rows of `data` that a fit would use.
Buffer<uint32_t> parametric_rows(std::string_view family, const Table& data, OptionReader& options,
                                 Job& job);

struct ParametricPieces {
  ParametricForm form;
  const ParametricOutcomes* outcomes;
  EventTimes events;
};

/// For an estimator that builds on the likelihood itself. The engine must be a parametric one.
ParametricPieces pieces_of(const Engine& engine);

}  // namespace plateau
