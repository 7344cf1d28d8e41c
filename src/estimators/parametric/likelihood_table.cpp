#include "estimators/parametric/likelihood_table.hpp"

#include "estimators/parametric/likelihood.hpp"
#include "model/coefficients.hpp"
#include "model/parametric_latency.hpp"

namespace plateau {

Table likelihood_table(const Model& model, const Table& data, const Options& options) {
  const Distribution& distribution = require_distribution(model, "The likelihood at a point");
  OptionReader reader(options);
  reader.inherit(model.report.settings);
  Job job(reader);
  const ExpectedSource expected = ExpectedSource::read(reader, model.life_table);
  SampleSpec spec{OutcomeSpec::read(reader), {}, {}, expected.column_names()};
  spec.outcomes.read_extensions(reader);
  reader.refuse_unread("the likelihood of a model");

  const Sample sample = draw_sample(data, spec, model.encoding, job);
  const OrderedSample ordered = order_sample(data, sample, expected, job);
  const DesignMatrix design(sample, ordered.rows, DesignMatrix::AsEncoded(), job);
  NewtonSystem system;
  const double value = ParametricLikelihood({model.structure, model.link, &distribution}, design,
                                            ordered.outcomes, job)
                           .evaluate(model.coefficients, 0, system);

  // The inverse of the uncentring map only changes the sign of the centres.
  Matrix centring = uncentring(model.encoding);
  for (double& entry : centring.values()) entry = -entry;
  std::vector<double> score;
  for (std::size_t j = 0; j < centring.rows(); ++j) {
    centring(j, j) = 1;
    score.push_back(dot(centring.column(j), system.gradient));
  }
  Matrix hessian = congruent(transposed(centring), system.information);
  for (double& entry : hessian.values()) entry = -entry;

  const std::vector<Coefficient> coefficients = list_coefficients(model);
  Table table = terms_table(coefficients);
  table.add(column_of("value", coefficients, &Coefficient::estimate));
  table.add(number_column("loglik", std::vector<double>(score.size(), value)));
  table.add(number_column("score", score));
  add_coefficient_columns(model.encoding, hessian, table);
  return table;
}

}  // namespace plateau
