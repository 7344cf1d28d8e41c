// A learnt incidence, beside any engine's latency.
#pragma once

#include "estimators/fit.hpp"

namespace plateau {

enum class Products { automatic, all, none };
inline constexpr std::array<std::string_view, 3> kProductsNames{"auto", "all", "none"};
inline constexpr Option kProducts{
    .name = "products",
    .type = OptionType::choice,
    .default_value = "auto",
    .choices = kProductsNames,
    .help =
        "With incidence_model spline: whether to offer the product of each pair of columns. auto "
        "offers them for up to 20 columns."};

Model fit_learnt_incidence(const Table& data, OptionReader& options, Job& job, const Refit& refit);

}  // namespace plateau
