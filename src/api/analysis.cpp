#include "api/guard.hpp"
#include "estimators/fit.hpp"
#include "estimators/parametric/likelihood_table.hpp"
#include "evaluation/compare.hpp"
#include "evaluation/likelihood_ratio.hpp"
#include "evaluation/simulate.hpp"
#include "model/coefficients.hpp"
#include "model/parametric_latency.hpp"

using namespace plateau;

namespace {

const Table& table_or_empty(const plateau_table* table) {
  static const Table kEmpty;
  return table == nullptr ? kEmpty : table->table;
}

}  // namespace

plateau_status plateau_compare(const plateau_table* data, const plateau_options* options,
                               plateau_table** out) {
  return create(
      out, [&] { return compare(required(data, "data").table, options_or_defaults(options)); });
}

plateau_status plateau_likelihood_ratio(const plateau_model* smaller, const plateau_model* larger,
                                        plateau_table** out) {
  return create(out, [&] {
    return likelihood_ratio_test(*required(smaller, "smaller").model,
                                 *required(larger, "larger").model);
  });
}

plateau_status plateau_specify(const plateau_table* covariates, const plateau_options* options,
                               plateau_model** out) {
  return create(out, [&] {
    return std::make_shared<const Model>(
        specify(table_or_empty(covariates), options_or_defaults(options)));
  });
}

plateau_status plateau_model_with_coefficients(const plateau_model* model, const double* values,
                                               int64_t count, plateau_model** out) {
  return create(out, [&] {
    const Model& source = *required(model, "model").model;
    require_distribution(source, "Replacing the coefficients");
    return std::make_shared<const Model>(
        with_coefficients(source, required_array(values, count, "values")));
  });
}

plateau_status plateau_model_draw(const plateau_model* model, const plateau_options* options,
                                  plateau_table** out) {
  return create(out, [&] {
    return draw_coefficients(*required(model, "model").model, options_or_defaults(options));
  });
}

plateau_status plateau_likelihood(const plateau_model* model, const plateau_table* data,
                                  const plateau_options* options, plateau_table** out) {
  return create(out, [&] {
    return likelihood_table(*required(model, "model").model, required(data, "data").table,
                            options_or_defaults(options));
  });
}

plateau_status plateau_simulate(const plateau_model* model, const plateau_table* covariates,
                                const plateau_options* options, plateau_table** out) {
  return create(out, [&] {
    return simulate(required(model, "model").model, table_or_empty(covariates),
                    options_or_defaults(options));
  });
}
