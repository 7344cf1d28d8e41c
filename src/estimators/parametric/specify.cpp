#include "estimators/parametric/specify.hpp"

#include "estimators/parametric/request.hpp"
#include "model/parametric_latency.hpp"

namespace plateau {

Model specify_parametric(std::string_view family, const Table& covariates, OptionReader& options,
                         Job& job) {
  Request request(family, options);
  Model& model = request.model;
  const std::string_view fixed_text = options.text(kFixed);
  options.refuse_unread("a specified model");
  if (request.distribution.needs_data())
    fail(Fault::option, "To specify latency_model ", family, ", give option knots.");
  Table one_row;
  one_row.add_cell("row", 1);
  model.encoding =
      learn_encoding(covariates.columns().empty() ? one_row : covariates, request.spec, job);
  for (Input& input : model.encoding.inputs) {
    input.minimum = -kMaxMagnitude;
    input.maximum = kMaxMagnitude;
  }
  model.latency = std::make_shared<ParametricLatency>(request.distribution.provisional());
  model.follow_up = kInfinity;

  const CoefficientValues given = parse_coefficient_values(kFixed, fixed_text, model);
  std::vector<double> values;
  std::vector<std::string> missing;
  for (const std::string& name : coefficient_names(model.encoding)) {
    const auto found = given.find(values.size());
    if (found == given.end()) missing.push_back(name);
    values.push_back(found == given.end() ? 0 : found->second);
  }
  if (!missing.empty())
    fail(Fault::option, "To specify a model, option fixed must also give ", join(missing, 30), ".");
  return with_coefficients(model, values);
}

}  // namespace plateau
