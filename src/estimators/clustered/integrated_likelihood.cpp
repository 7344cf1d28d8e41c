#include "estimators/clustered/integrated_likelihood.hpp"

namespace plateau {
namespace {

constexpr double kLeastNodeWeight = 1e-9;

/// Where the log posterior is hardly concave, this stands in for its curvature.
constexpr double kLeastBend = 0.25;

/// The approximation about `at`, and the Newton step from there.
std::pair<EffectsMode, std::array<double, 2>> expand_about(std::array<double, 2> at,
                                                           ClusterProbe& probe,
                                                           const EffectsRoot& root) {
  const auto [value, score, j] = probe.evaluate(root(at[0], at[1]));
  const auto [a, b, c] = root;
  const std::array gradient{a * score[0] + b * score[1] - at[0], c * score[1] - at[1]};
  const double first =
      std::sqrt(std::max(kLeastBend, 1 + a * a * j[0] + 2 * a * b * j[1] + b * b * j[2]));
  const double cross = c * (a * j[1] + b * j[2]) / first;
  const double second = std::sqrt(std::max(kLeastBend, 1 + c * c * j[2] - cross * cross));
  const EffectsMode mode{at,
                         {1 / first, -cross / (first * second), 1 / second},
                         value - (at[0] * at[0] + at[1] * at[1]) / 2};
  return {mode,
          {mode.root[0] * gradient[0], mode.root[1] * gradient[0] + mode.root[2] * gradient[1]}};
}

}  // namespace

EffectsRoot FreeEntries::root_at(std::span<const double> point) const {
  std::size_t next = point.size() - count();
  const auto take = [&](bool is_free) { return is_free ? point[next++] : 0; };
  return {take(latency), take(shared), take(incidence)};
}

EffectsMode find_mode(ClusterProbe& probe, const EffectsRoot& root) {
  auto best = expand_about({}, probe, root);
  double fraction = 1;
  for (int count = 0; count < 60 && fraction * std::hypot(best.second[0], best.second[1]) > 1e-5;
       ++count) {
    const auto trial = expand_about(
        best.first.displaced(fraction * best.second[0], fraction * best.second[1]), probe, root);
    const bool gains = trial.first.value >= best.first.value;
    if (gains) best = trial;
    fraction = gains ? 1 : fraction / 3;
  }
  return best.first;
}

/// One thread's working space.
class IntegratedLikelihood::Integrator {
 public:
  Integrator(const IntegratedLikelihood& whole, std::span<const double> point)
      : whole_(&whole),
        design_(&whole.rows_->likelihood().design()),
        point_(point),
        root_(whole.free_.root_at(point)),
        probe_(*whole.rows_),
        score_(point.size()),
        own_(point.size()) {
    const auto& [latency, shared, incidence] = whole.free_;
    if (latency) entries_.push_back({0, 0});
    if (shared) entries_.push_back({1, 0});
    if (incidence) entries_.push_back({1, 1});
  }

  /// Returns the cluster's log-likelihood, and adds its derivatives if there is a `system`.
  double integrate(std::size_t cluster, NewtonSystem* system) {
    probe_.move_to(cluster, point_);
    const EffectsMode mode = find_mode(probe_, root_);
    rows_ = whole_->rows_->rows_of(cluster);
    row_information_.assign(pair_index(design_->predictors().size(), 0) * rows_.size(), 0.0);
    own_ = NewtonSystem(point_.size());
    std::array<double, 2> sums{};
    double total = 0;
    for (const auto& [at, log_weight] : whole_->nodes_) {
      const std::array<double, 2> b = mode.displaced(at[0], at[1]);
      const ShiftedValue found = probe_.evaluate(root_(b[0], b[1]));
      const double weight =
          std::exp(log_weight + found.value - mode.value + (dot(at, at) - dot(b, b)) / 2);
      if (!(weight > 1e-13)) continue;
      total += weight;
      add_scaled(sums, weight, b);
      if (system != nullptr) add_node(found, b, weight);
    }
    mean_ = root_(sums[0] / total, sums[1] / total);
    if (system != nullptr) finish(total, whole_->rows_->copies(cluster), *system);
    return whole_->rows_->copies(cluster) *
           (mode.value + std::log(total * mode.root[0] * mode.root[2]));
  }

  Shifts mean() const { return mean_; }

 private:
  /// An entry of the root multiplies one of b, and shifts the latency (0) or the incidence (1).
  struct Entry {
    std::size_t shift;
    std::size_t normal;
  };

  void add_node(const ShiftedValue& found, std::array<double, 2> b, double weight) {
    const std::size_t first_entry = point_.size() - entries_.size();
    std::ranges::fill(score_, 0.0);
    probe_.for_each_workspace(
        [&](Range block, const RowWorkspace& space) { add_rows(block, space, b, weight); });
    for (std::size_t e = 0; e < entries_.size(); ++e) {
      const auto [shift, normal] = entries_[e];
      score_[first_entry + e] = b[normal] * found.score[shift];
      for (std::size_t f = 0; f <= e; ++f)
        own_.information(first_entry + f, first_entry + e) +=
            weight * b[normal] * b[entries_[f].normal] *
            found.information[shift + entries_[f].shift];
    }
    add_scaled(own_.gradient, weight, score_);
    for (std::size_t j = 0; j < score_.size(); ++j)
      add_scaled(own_.information.column(j), -weight * score_[j], std::span(score_).first(j + 1));
  }

  /// Fills the upper triangle.
  void add_rows(Range block, const RowWorkspace& space, std::array<double, 2> b, double weight) {
    for (std::size_t p = 0; p < design_->predictors().size(); ++p) {
      const std::size_t variable = space.first_variable + p;
      design_->add_gradient(p, block, space.score[variable].data(), score_);
      const auto information = [&](std::size_t other) {
        return std::span(space.information[pair_index(std::max(variable, other),
                                                      std::min(variable, other))])
            .first(block.size());
      };
      for (std::size_t q = 0; q <= p; ++q)
        add_scaled(std::span(row_information_)
                       .subspan(pair_index(p, q) * rows_.size() + block.begin - rows_.begin),
                   weight, information(space.first_variable + q));
      for (std::size_t e = 0; e < entries_.size(); ++e) {
        BlockValues scaled;
        std::ranges::transform(
            information(1 - entries_[e].shift), scaled.begin(),
            [factor = weight * b[entries_[e].normal]](double x) { return factor * x; });
        design_->add_gradient(p, block, scaled.data(),
                              own_.information.column(point_.size() - entries_.size() + e));
      }
    }
  }

  void finish(double total, double copies, NewtonSystem& system) {
    for (double& entry : row_information_) entry *= copies / total;
    for_each_block(rows_, [&](Range block) {
      for (std::size_t p = 0; p < design_->predictors().size(); ++p) {
        for (std::size_t q = 0; q <= p; ++q)
          design_->add_information(
              p, q, block,
              &row_information_[pair_index(p, q) * rows_.size() + block.begin - rows_.begin],
              system.information);
      }
    });
    add_scaled(system.gradient, copies / total, own_.gradient);
    for (std::size_t j = 0; j < point_.size(); ++j) {
      for (std::size_t i = j; i < point_.size(); ++i)
        system.information(i, j) +=
            copies / total * (own_.information(j, i) + own_.gradient[i] * own_.gradient[j] / total);
    }
  }

  const IntegratedLikelihood* whole_;
  const DesignMatrix* design_;
  std::span<const double> point_;
  EffectsRoot root_;
  std::vector<Entry> entries_;
  ClusterProbe probe_;
  Range rows_;
  std::vector<double> score_;
  NewtonSystem own_;                ///< the cluster's weighted sums over the nodes
  Buffer<double> row_information_;  ///< and its rows', for each pair of predictors
  Shifts mean_;
};

IntegratedLikelihood::IntegratedLikelihood(const ClusteredRows& rows, FreeEntries free, int nodes)
    : rows_(&rows), free_(free) {
  const std::vector<NormalNode> seconds = hermite_rule(free.incidence ? nodes : 1);
  for (const NormalNode& first : hermite_rule(free.latency ? nodes : 1)) {
    for (const NormalNode& second : seconds) {
      if (first.weight * second.weight > kLeastNodeWeight)
        nodes_.push_back({{first.at, second.at}, std::log(first.weight * second.weight)});
    }
  }
}

double IntegratedLikelihood::operator()(std::span<const double> point, NewtonSystem& system) const {
  constexpr std::size_t kTasks = 32;
  const std::size_t count = rows_->clusters().size();
  const std::size_t grain = (count + kTasks - 1) / kTasks;
  std::vector<std::pair<double, NewtonSystem>> parts((count + grain - 1) / grain,
                                                     {0, NewtonSystem(point.size())});
  rows_->likelihood().job().for_ranges(count, grain, [&](Range clusters) {
    Integrator integrator(*this, point);
    auto& [value, sum] = parts[clusters.begin / grain];
    for (std::size_t c = clusters.begin; c < clusters.end; ++c)
      value += integrator.integrate(c, &sum);
  });
  double total = 0;
  for (const auto& [value, sum] : parts) {
    total += value;
    system.add(sum);
  }
  system.information.mirror_lower();
  return total;
}

std::vector<Shifts> IntegratedLikelihood::predict(std::span<const double> point) const {
  std::vector<Shifts> means(rows_->clusters().size());
  rows_->likelihood().job().for_ranges(means.size(), 16, [&](Range clusters) {
    Integrator integrator(*this, point);
    for (std::size_t c = clusters.begin; c < clusters.end; ++c) {
      integrator.integrate(c, nullptr);
      means[c] = integrator.mean();
    }
  });
  return means;
}

}  // namespace plateau
