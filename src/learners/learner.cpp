#include "learners/learner.hpp"

#include "learners/additive.hpp"
#include "learners/network.hpp"
#include "learners/radial.hpp"
#include "learners/trees.hpp"

namespace plateau {

std::shared_ptr<const LearntFunction> load_function(const Document& saved,
                                                    std::size_t feature_count) {
  const std::string& kind = saved["kind"].text();
  if (kind == "splines") return AdditiveFunction::load(saved, feature_count);
  if (kind == "trees") return TreeSum::load(saved, feature_count);
  if (kind == "radial") return RadialFunction::load(saved, feature_count);
  require_sound(kind == "networks", "its learner is not known");
  return std::make_shared<NetworkMean>(load_networks(saved["networks"], feature_count, 1));
}

}  // namespace plateau
