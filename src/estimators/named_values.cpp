#include "estimators/named_values.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace plateau {
namespace {

/// Splits at `separator`, but not inside brackets or back quotes.
std::vector<std::string_view> split_outside_brackets(std::string_view text, char separator) {
  std::vector<std::string_view> items;
  std::size_t start = 0;
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i == text.size() || (text[i] == separator && depth <= 0 && !quoted)) {
      if (const std::string_view item = trim(text.substr(start, i - start)); !item.empty())
        items.push_back(item);
      start = i + 1;
    } else {
      quoted = quoted != (text[i] == '`');
      depth += static_cast<int>(text[i] == '(') - static_cast<int>(text[i] == ')');
    }
  }
  return items;
}

std::pair<std::size_t, double> fix_cure(const Option& option, double cure, const Model& model) {
  if (!model.has_cure())
    fail(Fault::option, "Option ", option.name, " cannot give cure with structure none.");
  const bool alone = model.encoding.first_coefficient(1) == 1 && is_intercept(model.encoding, 0) &&
                     model.encoding.designs[0].offsets.empty();
  if (!alone) {
    fail(Fault::option, "Option ", option.name,
         " can give cure only for a cure model whose incidence is 1. "
         "With covariates, give the incidence coefficients instead.");
  }
  if (!(cure >= 0 && cure < 1) || (cure == 0 && model.structure == Structure::nonmixture)) {
    fail(Fault::option, "Option ", option.name, " cannot set cure to ", cure,
         ": it lies from 0 to below 1, and above 0 in a non-mixture model.");
  }
  return {0, predictor_for_cure(model.link,
                                std::max(cure, model.link == Link::identity ? 1e-15 : 1e-100))};
}

std::pair<std::size_t, double> find_named(const Option& option, std::string_view name, double value,
                                          const Model& model) {
  if (equal_ignoring_case(name, "cure")) return fix_cure(option, value, model);
  const std::vector<std::string> names = coefficient_names(model.encoding);
  for (const bool exact : {true, false}) {
    for (std::size_t j = 0; j < names.size(); ++j) {
      if (exact ? name == names[j]
                : equal_ignoring_case(name, names[j]) ||
                      equal_ignoring_case(concat("baseline:", name), names[j]))
        return {j, value};
      if (!exact && value > 0 && equal_ignoring_case(concat("baseline:log_", name), names[j]))
        return {j, std::log(value)};
    }
  }
  fail(Fault::option, "Option ", option.name, " cannot set ", in_quotes(name), " to ", value,
       ". The model has ", join(names, 30), ".");
}

}  // namespace

void read_ancillary(std::string_view text, std::span<DesignSpec> designs, std::string_view family) {
  std::set<std::string> given;
  for (const std::string_view item : split_outside_brackets(text, ';')) {
    const std::size_t equals = std::min(item.find_first_of("=~"), item.size());
    const std::string_view name = trim(item.substr(0, equals));
    const auto design = std::ranges::find_if(designs, [&](const DesignSpec& candidate) {
      return equal_ignoring_case(name, candidate.name) ||
             equal_ignoring_case(concat("log_", name), candidate.name);
    });
    if (design == designs.end() || equals == item.size()) {
      std::vector<std::string> names;
      for (const DesignSpec& known : designs) names.push_back(known.name);
      fail(Fault::option, "Option ancillary takes parameter = formula, but found ", in_quotes(item),
           ". The other parameters of ", family, " are: ", names.empty() ? "none" : join(names),
           ".");
    }
    if (!given.insert(design->name).second)
      fail(Fault::option, "Option ancillary gives ", design->name,
           " twice. Join its terms with +.");
    design->formula = item.substr(equals + 1);
  }
}

CoefficientValues parse_coefficient_values(const Option& option, std::string_view text,
                                           const Model& model) {
  CoefficientValues values;
  for (const std::string_view item : split_outside_brackets(text, ',')) {
    const std::size_t equals = item.rfind('=');
    const double value = equals == std::string_view::npos
                             ? kMissing
                             : parse_number(trim(item.substr(equals + 1))).value_or(kMissing);
    if (!std::isfinite(value))
      fail(Fault::option, "Option ", option.name, " takes name = number pairs, but found ",
           in_quotes(item), ".");
    std::string name(trim(item.substr(0, equals)));
    std::erase(name, '`');
    if (!values.insert(find_named(option, name, value, model)).second) {
      fail(Fault::option, "Option ", option.name, " gives ", in_quotes(name), " twice. Keep one.");
    }
  }
  return values;
}

}  // namespace plateau
