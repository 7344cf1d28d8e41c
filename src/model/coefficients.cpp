#include "model/coefficients.hpp"

#include <cmath>

namespace plateau {
namespace {

/// Column j is the gradient of the user's coefficient j in the centred ones. Only intercepts
/// differ.
Matrix uncentring(const Encoding& encoding) {
  Matrix map(encoding.coefficient_count(), encoding.coefficient_count());
  std::size_t first = 0;
  for (const Design& design : encoding.designs) {
    for (std::size_t j = 0; j < design.columns.size(); ++j) {
      if (design.columns[0].is_intercept()) map(first + j, first) = -design.columns[j].centre;
      map(first + j, first + j) = 1;
    }
    first += design.columns.size();
  }
  return map;
}

void label_incidence(Link link, bool is_intercept, Coefficient& coefficient) {
  coefficient.is_log_ratio = link == Link::logit && !is_intercept;
  coefficient.scale = link == Link::logit ? concat("log odds", is_intercept ? "" : " ratio")
                                          : std::string(kLinkNames[static_cast<std::size_t>(link)]);
}

}  // namespace

std::vector<Coefficient> list_coefficients(const Model& model) {
  const Matrix map = uncentring(model.encoding);
  std::vector<Coefficient> result;
  for (const Design& design : model.encoding.designs) {
    const double shift = design.centre_shift(model.coefficients.data() + result.size());
    for (const DesignColumn& column : design.columns) {
      const std::size_t index = result.size();
      Coefficient coefficient{
          .part = design.spec.name,
          .term = column.name,
          .scale = "log hazard ratio",
          .is_log_ratio = true,
          .estimate = model.coefficients[index] - (column.is_intercept() ? shift : 0),
          .standard_error = model.uncertainty.standard_error(map.column(index))};
      if (design.spec.name == "incidence") {
        label_incidence(model.link, column.is_intercept(), coefficient);
      }
      result.push_back(std::move(coefficient));
    }
  }
  return result;
}

Matrix coefficient_covariance(const Model& model) {
  const Matrix map = uncentring(model.encoding);
  const std::size_t size = map.rows();
  const auto transposed_product = [&](const Matrix& matrix) {  // (matrix map)', with map sparse
    Matrix product(size, size);
    for (std::size_t j = 0; j < size; ++j) {
      for (std::size_t k = 0; k < size; ++k) {
        if (map(k, j) == 0) continue;
        for (std::size_t i = 0; i < size; ++i) product(j, i) += matrix(i, k) * map(k, j);
      }
    }
    return product;
  };
  Matrix covariance =
      transposed_product(transposed_product(model.uncertainty.covariance().regular));
  covariance.mirror_lower();
  for (std::size_t j = 0; j < size; ++j) {
    if (!std::isnan(model.uncertainty.standard_error(map.column(j)))) continue;
    for (std::size_t i = 0; i < size; ++i) covariance(i, j) = covariance(j, i) = kMissing;
  }
  return covariance;
}

}  // namespace plateau
