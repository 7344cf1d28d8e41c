#include "learners/additive.hpp"

namespace plateau {

double AdditiveFunction::operator()(std::span<const double> features) const {
  const auto at = [&](std::size_t j) { return j < features.size() ? features[j] : 1; };
  double sum = 0;
  for (const auto& [feature, other, coefficient] : products_)
    sum += coefficient * at(feature) * at(other);
  for (const auto& [feature, knot, coefficient] : cubes_) {
    const double beyond = std::max(0.0, features[feature] - knot);
    sum += coefficient * beyond * beyond * beyond;
  }
  return sum;
}

Document AdditiveFunction::save() const {
  std::vector<double> products;
  std::vector<double> cubes;
  for (const auto& [feature, other, coefficient] : products_)
    products.insert(products.end(),
                    {static_cast<double>(feature), static_cast<double>(other), coefficient});
  for (const auto& [feature, knot, coefficient] : cubes_)
    cubes.insert(cubes.end(), {static_cast<double>(feature), knot, coefficient});
  return Document::Fields{{"kind", std::string("splines")},
                          {"products", Document::of_numbers(products)},
                          {"cubes", Document::of_numbers(cubes)}};
}

std::shared_ptr<const LearntFunction> AdditiveFunction::load(const Document& saved,
                                                             std::size_t feature_count) {
  std::vector<ProductTerm> products;
  std::vector<CubeTerm> cubes;
  std::vector<double> all = saved["products"].numbers();
  for (std::size_t k = 0; k + 2 < all.size(); k += 3)
    products.push_back({saved_index(all[k], feature_count + 1),
                        saved_index(all[k + 1], feature_count + 1), all[k + 2]});
  all = saved["cubes"].numbers();
  for (std::size_t k = 0; k + 2 < all.size(); k += 3)
    cubes.push_back({saved_index(all[k], feature_count), all[k + 1], all[k + 2]});
  return std::make_shared<AdditiveFunction>(std::move(products), std::move(cubes));
}

}  // namespace plateau
