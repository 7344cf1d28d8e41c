// The target for sequences of C calls. Handles may be null and counts wrong, but a buffer is never
// shorter than its count says.
#include <cmath>
#include <functional>
#include <span>
#include <vector>

#include "fuzz/client.hpp"
#include "fuzz/targets.hpp"

namespace fuzzing {
namespace {

constexpr std::array kWords{"time",
                            "event",
                            "arm",
                            "age",
                            "stage",
                            "",
                            "\xff",
                            "I",
                            "II",
                            "csv",
                            "json",
                            "text",
                            "coefficients",
                            "replicates",
                            "baseline",
                            "incidence",
                            "latency",
                            "latency_model",
                            "weibull",
                            "spline",
                            "structure",
                            "none",
                            "times",
                            "quantity",
                            "hazard",
                            "bootstrap",
                            "weight",
                            "cluster",
                            "w",
                            "centre",
                            "fixed",
                            "cure = 0.3, shape = 1, latency:(Intercept) = 0",
                            "arm + age",
                            "kaplan_meier",
                            "residuals",
                            "fit",
                            "level",
                            "average",
                            "knots",
                            "2",
                            "true"};
constexpr std::array kValues{0.0,  1.0,    0.5,   2.0,      7.0,       60.0,
                             -1.0, 1e-310, 1e300, HUGE_VAL, -HUGE_VAL, static_cast<double>(NAN)};
constexpr std::array<int64_t, 8> kCounts{60, 1, 2, 3, 0, 4, -1, 7};
constexpr int kMostCalls = 40;

class Session {
 public:
  explicit Session(std::string_view input) : input_(input) {
    const Owned<plateau_text> text = make<plateau_text>(plateau_table_format, small_trial(), "csv");
    tables_[0] = make<plateau_table>(plateau_table_parse_csv, plateau_text_data(text.get()),
                                     plateau_text_size(text.get()), nullptr);
    for (Owned<plateau_options>& each : std::span(options_).first(2)) each = options_from("");
  }

  void run() {
    for (int call = 0; call < kMostCalls && !input_.empty(); ++call) {
      constexpr std::array kKinds{&Session::change_options, &Session::change_table,
                                  &Session::read_table,     &Session::make_model,
                                  &Session::use_model,      &Session::score};
      (this->*pick(kKinds))();
    }
  }

 private:
  template <class Items>
  auto pick(Items& items) -> decltype(items[0]) {
    const std::size_t byte = input_.empty() ? 0 : static_cast<unsigned char>(input_[0]);
    input_.remove_prefix(input_.empty() ? 0 : 1);
    return items[byte % items.size()];
  }
  void do_one(const std::vector<std::function<void()>>& calls) { pick(calls)(); }

  const char* word() { return pick(kWords); }
  plateau_table* table() { return pick(tables_).get(); }
  plateau_options* options() { return pick(options_).get(); }
  plateau_model* model() { return pick(models_).get(); }

  /// Exactly as long as the count, so that the sanitizer sees any step past it.
  template <class Value, class Source>
  std::vector<Value> array_of(int64_t count, const Source& source) {
    std::vector<Value> values(static_cast<std::size_t>(std::max<int64_t>(count, 0)));
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = i < 7 ? pick(source) : values[i - 7];
    return values;
  }

  void change_options() {
    plateau_options* own = options();
    const char* name = word();
    const int64_t count = pick(kCounts);
    do_one({[&] { worked(plateau_options_set(own, name, word())); },
            [&] { worked(plateau_options_set_number(own, name, pick(kValues))); },
            [&] { worked(plateau_options_set_integer(own, name, count)); },
            [&] { worked(plateau_options_set_boolean(own, name, 1)); },
            [&] {
              worked(plateau_options_set_numbers(own, name, array_of<double>(count, kValues).data(),
                                                 count));
            },
            [&] { worked(plateau_options_set_table(own, "external", table())); },
            [&] { pick(options_) = options_from(""); }});
  }

  void change_table() {
    plateau_table* own = table();
    const char* name = word();
    const int64_t count = pick(kCounts);
    const std::array names{name, word()};
    do_one({[&] {
              worked(plateau_table_add_numbers(own, name, array_of<double>(count, kValues).data(),
                                               count));
            },
            [&] {
              worked(plateau_table_add_text(own, name, array_of<const char*>(count, kWords).data(),
                                            count));
            },
            [&] {
              worked(plateau_table_add_matrix(own, names.data(),
                                              array_of<double>(2 * count, kValues).data(), count, 2,
                                              static_cast<int32_t>(count % 3)));
            },
            [&] { pick(tables_) = make<plateau_table>(plateau_table_create); },
            [&] { pick(tables_).reset(); }});
  }

  void read_table() {
    const plateau_table* own = table();
    const char* name = word();
    const int64_t count = pick(kCounts);
    const char* text = nullptr;
    do_one({[&] {
              worked(plateau_table_get_numbers(own, name, array_of<double>(count, kValues).data(),
                                               count));
            },
            [&] {
              worked(plateau_table_get_codes(
                  own, name, array_of<int32_t>(count, std::array{0}).data(), count));
            },
            [&] { worked(plateau_table_get_text(own, name, count, &text)); },
            [&] { worked(plateau_table_column_name(own, count, &text)); },
            [&] { make<plateau_text>(plateau_table_format, own, name); }});
    if (text != nullptr) word_length_ = std::string_view(text).size();
  }

  void make_model() {
    const plateau_table* data = table();
    const plateau_model* old = model();
    const int64_t count = pick(kCounts);
    Owned<plateau_model> made;
    do_one({[&] { made = make<plateau_model>(plateau_fit, data, options()); },
            [&] { made = make<plateau_model>(plateau_specify, data, options()); },
            [&] {
              made = make<plateau_model>(plateau_model_with_coefficients, old,
                                         array_of<double>(count, kValues).data(), count);
            },
            [&] { made = make<plateau_model>(plateau_model_with_replicates, old, data); }});
    tour(made.get(), data);
    pick(models_) = std::move(made);
  }

  void use_model() {
    const plateau_model* own = model();
    const plateau_table* data = table();
    const plateau_options* given = options();
    Owned<plateau_table> result;
    do_one({[&] { result = make<plateau_table>(plateau_predict, own, data, given); },
            [&] { result = make<plateau_table>(plateau_model_table, own, word()); },
            [&] { result = make<plateau_table>(plateau_simulate, own, data, given); },
            [&] { result = make<plateau_table>(plateau_likelihood, own, data, given); },
            [&] { result = make<plateau_table>(plateau_evaluate, own, data, given); },
            [&] { result = make<plateau_table>(plateau_evaluate_pair, own, model(), data, given); },
            [&] { result = make<plateau_table>(plateau_analyse, own, data, word(), given); },
            [&] { result = make<plateau_table>(plateau_likelihood_ratio, own, model()); },
            [&] { result = make<plateau_table>(plateau_model_draw, own, given); },
            [&] { make<plateau_text>(plateau_plot, own, data, word(), given); },
            [&] { scorer_ = make<plateau_scorer>(plateau_scorer_create, own, given); }});
    if (result) pick(tables_) = std::move(result);
  }

  /// The scorer may have outlived its model.
  void score() {
    const int64_t count = pick(kCounts);
    const int64_t room = pick(kCounts);
    std::vector<double> inputs = array_of<double>(count, kValues);
    std::array outputs{array_of<double>(room, std::array{0.0}),
                       array_of<double>(room, std::array{0.0}),
                       array_of<double>(room, std::array{0.0})};
    std::vector<int32_t> statuses(outputs[0].size());
    const std::vector<const char*> names = array_of<const char*>(room, kWords);
    double level = 0;
    do_one({[&] {
              worked(plateau_scorer_score(scorer_.get(), inputs.data(), count, outputs[0].data(),
                                          outputs[1].data(), outputs[2].data(), statuses.data(),
                                          room));
            },
            [&] {
              worked(plateau_scorer_read_fields(scorer_.get(), names.data(),
                                                array_of<const char*>(room, kWords).data(), room,
                                                inputs.data(), count));
            },
            [&] { worked(plateau_scorer_level(scorer_.get(), count, word(), &level)); }});
  }

  std::string_view input_;
  std::array<Owned<plateau_table>, 3> tables_;
  std::array<Owned<plateau_options>, 3> options_;
  std::array<Owned<plateau_model>, 2> models_;
  Owned<plateau_scorer> scorer_;
  volatile std::size_t word_length_ = 0;  ///< so that borrowed text is really read
};

}  // namespace

void calls(std::string_view input) { Session(input).run(); }

}  // namespace fuzzing
