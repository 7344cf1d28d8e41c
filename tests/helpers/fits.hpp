// Short ways to fit and read models through the public C++ API.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "helpers/checks.hpp"
#include "plateau/plateau.hpp"

namespace testing {

using plateau::Model;
using plateau::Table;
using Settings = std::map<std::string, std::string>;

/// `more` wins where both set an option.
Settings operator+(const Settings& base, Settings more);
Settings both_parts(const std::string& formula);
plateau::Options options_of(const Settings& settings);

Model fit(const Table& data, const Settings& settings = {});
Table predict(const Model& model, const Table& data, const Settings& settings = {});

double statistic(const Model& model, const std::string& name);
Numbers estimates(const Model& model);
Numbers errors(const Model& model);

/// "incidence:arm" gives that coefficient's entry in `column`.
double coefficient(const Model& model, const std::string& name,
                   const std::string& column = "estimate");

/// The codes, joined by spaces.
std::string warning_codes(const Model& model);
bool warns(const Model& model, const std::string& code, const std::string& phrase = "");

/// A file of tests/data/awkward, by its number.
Table awkward(const std::string& number);

std::string source_path(const std::string& relative);

/// Numeric columns that a test can rearrange.
using Columns = std::map<std::string, Numbers>;
Table table_of(const Columns& columns);
Columns select_rows(const Columns& columns, const std::vector<std::size_t>& rows);

/// A logistic/Weibull mixture in arm (0 or 1) and age (standard normal), censored uniformly.
struct Truth {
  Numbers incidence = {0.5, -0.8, 0.5};
  Numbers log_hazard_ratios = {-0.4, 0.3};
  double shape = 1.5;
  double follow_up = 10;

  double cure(double arm, double age) const;
  double uncured_survival(double arm, double age, double time) const;
  double survival(double arm, double age, double time) const;
  Columns simulate(std::size_t rows, uint64_t seed) const;
};

}  // namespace testing
