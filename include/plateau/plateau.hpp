// plateau for C++: owning classes and exceptions over the C API. Header-only; needs C++17.
// The Java and C# classes are generated from these, with each /// comment as their documentation.
#ifndef PLATEAU_PLATEAU_HPP
#define PLATEAU_PLATEAU_HPP

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "plateau/plateau.h"

namespace plateau {
// Keeps these names apart from those inside the library.
inline namespace api {

#ifndef SWIG

/// A failed call.
class Error : public std::runtime_error {
 public:
  Error(plateau_status status, const std::string& message)
      : std::runtime_error(message), status_(status) {}
  plateau_status status() const { return status_; }

 private:
  plateau_status status_;
};

namespace detail {

inline void check(plateau_status status) {
  if (status != PLATEAU_OK) throw Error(status, plateau_last_error());
}

inline void require(bool holds, const char* message) {
  if (!holds) check(plateau_refuse_argument(message));
}

struct Free {
  void operator()(plateau_table* handle) const { plateau_table_free(handle); }
  void operator()(plateau_options* handle) const { plateau_options_free(handle); }
  void operator()(plateau_model* handle) const { plateau_model_free(handle); }
  void operator()(plateau_scorer* handle) const { plateau_scorer_free(handle); }
  void operator()(plateau_text* handle) const { plateau_text_free(handle); }
};

template <class Handle>
using Owned = std::unique_ptr<Handle, Free>;

// Calls a C function whose last parameter receives its result.
template <class Result, class Function, class... Arguments>
Result get(Function function, Arguments... arguments) {
  Result result{};
  check(function(arguments..., &result));
  return result;
}

template <class Function, class... Arguments>
std::string get_text(Function function, Arguments... arguments) {
  const Owned<plateau_text> text(get<plateau_text*>(function, arguments...));
  return {plateau_text_data(text.get()), static_cast<std::size_t>(plateau_text_size(text.get()))};
}

template <class Container>
int64_t count(const Container& items) {
  return static_cast<int64_t>(items.size());
}

// C would read such a text only up to its NUL, and so take it for another.
inline const char* c_text(const std::string& text) {
  require(text.find('\0') == std::string::npos, "A text holds a NUL character. Remove it.");
  return text.c_str();
}

inline std::vector<const char*> c_texts(const std::vector<std::string>& texts) {
  std::vector<const char*> result;
  result.reserve(texts.size());
  for (const std::string& text : texts) result.push_back(c_text(text));
  return result;
}

}  // namespace detail

#endif  // SWIG

/// The version of the library in use, such as 0.1.0.
inline std::string version() { return plateau_version(); }

class Table;

/// Settings by name. Each setter returns the options, so that calls can be chained.
class Options {
 public:
  // Given a stage and a fraction done; returns false to cancel. An exception cancels too.
  using Progress = std::function<bool(const char* stage, double fraction)>;

  /// Makes options that are all at their defaults.
  Options() : handle_(detail::get<plateau_options*>(plateau_options_create)) {}

#ifndef SWIG
  // Options({{"incidence", "arm + age"}, {"link", "probit"}})
  Options(std::initializer_list<std::pair<std::string, std::string>> settings) : Options() {
    for (const auto& setting : settings) set(setting.first, setting.second);
  }
#endif

  /// Sets any option from text. An empty value restores the default.
  Options& set(const std::string& name, const std::string& value) {
    return checked(plateau_options_set(handle_.get(), detail::c_text(name), detail::c_text(value)));
  }
  /// Sets an option from a number.
  Options& set_number(const std::string& name, double value) {
    return checked(plateau_options_set_number(handle_.get(), detail::c_text(name), value));
  }
  /// Sets an option from a whole number.
  Options& set_integer(const std::string& name, int64_t value) {
    return checked(plateau_options_set_integer(handle_.get(), detail::c_text(name), value));
  }
  /// Sets an option to true or false.
  Options& set_boolean(const std::string& name, bool value) {
    return checked(plateau_options_set_boolean(handle_.get(), detail::c_text(name), value ? 1 : 0));
  }
  /// Sets an option that takes a list of numbers.
  Options& set_numbers(const std::string& name, const std::vector<double>& values) {
    return checked(plateau_options_set_numbers(handle_.get(), detail::c_text(name), values.data(),
                                               detail::count(values)));
  }
  /// Gives an option a copy of a table, in place of the path of a CSV file.
  Options& set_table(const std::string& name, const Table& table);

  Options& set_progress(Progress progress) {
    progress_ = std::make_unique<Progress>(std::move(progress));
    return checked(
        plateau_options_set_progress(handle_.get(), *progress_ ? relay : nullptr, progress_.get()));
  }

  const plateau_options* handle() const { return handle_.get(); }

 private:
  static int32_t relay(void* payload, const char* stage, double fraction) noexcept {
    try {
      return (*static_cast<Progress*>(payload))(stage, fraction) ? 0 : 1;
    } catch (...) {
      return 1;
    }
  }

  Options& checked(plateau_status status) {
    detail::check(status);
    return *this;
  }

  detail::Owned<plateau_options> handle_;
  std::unique_ptr<Progress> progress_;
};

/// Named columns of numbers or text, all of one length. Data and results are both tables.
class Table {
 public:
  /// Makes a table with no columns.
  Table() : handle_(detail::get<plateau_table*>(plateau_table_create)) {}
  // Takes ownership.
  explicit Table(plateau_table* handle) : handle_(handle) {}

  /// Reads a UTF-8 CSV file, working out its separator, decimal mark and header row.
  static Table read_csv(const std::string& path, const Options& options = Options()) {
    return Table(detail::get<plateau_table*>(plateau_table_read_csv, detail::c_text(path),
                                             options.handle()));
  }
  /// Reads the contents of a CSV file.
  static Table parse_csv(const std::string& text, const Options& options = Options()) {
    return Table(detail::get<plateau_table*>(plateau_table_parse_csv, text.data(),
                                             detail::count(text), options.handle()));
  }

  /// Adds a copy of a numeric column. NaN marks a missing value.
  Table& add_numbers(const std::string& name, const std::vector<double>& values) {
    detail::check(plateau_table_add_numbers(handle_.get(), detail::c_text(name), values.data(),
                                            detail::count(values)));
    return *this;
  }
  /// Adds a text column, which a formula treats as a factor. An empty text is a missing value.
  Table& add_text(const std::string& name, const std::vector<std::string>& values) {
    detail::check(plateau_table_add_text(handle_.get(), detail::c_text(name),
                                         detail::c_texts(values).data(), detail::count(values)));
    return *this;
  }
  Table& add_matrix(const std::vector<std::string>& names, const std::vector<double>& values,
                    plateau_layout layout = PLATEAU_COLUMN_MAJOR) {
    detail::require(!names.empty() && values.size() % names.size() == 0,
                    "The values do not fill one column for each name.");
    detail::check(plateau_table_add_matrix(
        handle_.get(), detail::c_texts(names).data(), values.data(),
        detail::count(values) / detail::count(names), detail::count(names), layout));
    return *this;
  }

  /// The number of rows.
  std::size_t row_count() const {
    return static_cast<std::size_t>(detail::get<int64_t>(plateau_table_row_count, handle()));
  }
  /// The names of the columns, in order.
  std::vector<std::string> column_names() const {
    std::vector<std::string> names;
    while (detail::count(names) < detail::get<int64_t>(plateau_table_column_count, handle())) {
      names.emplace_back(
          detail::get<const char*>(plateau_table_column_name, handle(), detail::count(names)));
    }
    return names;
  }
  /// Whether a column holds text, not numbers.
  bool is_text(const std::string& name) const {
    return detail::get<int32_t>(plateau_table_is_text, handle(), detail::c_text(name)) != 0;
  }
  /// A copy of a numeric column. Missing values are NaN; true and false are 1 and 0.
  std::vector<double> numbers(const std::string& name) const {
    std::vector<double> values(row_count());
    detail::check(plateau_table_get_numbers(handle(), detail::c_text(name), values.data(),
                                            detail::count(values)));
    return values;
  }
  /// One cell of a text column, or an empty text if it is missing. Rows count from 0.
  std::string text(const std::string& name, std::size_t row) const {
    return detail::get<const char*>(plateau_table_get_text, handle(), detail::c_text(name),
                                    static_cast<int64_t>(row));
  }
  /// A code for each row of a text column: rows with one code hold one text, and -1 is missing.
  std::vector<int32_t> codes(const std::string& name) const {
    std::vector<int32_t> values(row_count());
    detail::check(plateau_table_get_codes(handle(), detail::c_text(name), values.data(),
                                          detail::count(values)));
    return values;
  }
  std::vector<std::string> texts(const std::string& name) const {
    std::vector<std::string> values(row_count());
    for (std::size_t row = 0; row < values.size(); ++row) values[row] = text(name, row);
    return values;
  }
  /// Writes the table out as text (aligned and rounded, the default), markdown, html, csv or json.
  std::string format(const std::string& format = "text") const {
    return detail::get_text(plateau_table_format, handle(), detail::c_text(format));
  }

  const plateau_table* handle() const { return handle_.get(); }

 private:
  detail::Owned<plateau_table> handle_;
};

#ifndef SWIG

inline Options& Options::set_table(const std::string& name, const Table& table) {
  return checked(plateau_options_set_table(handle_.get(), detail::c_text(name), table.handle()));
}

namespace detail {

template <class Function, class... Arguments>
Table get_table(Function function, Arguments... arguments) {
  return Table(get<plateau_table*>(function, arguments...));
}

}  // namespace detail

#endif  // SWIG

/// A cure model. It never changes, so threads may share it.
class Model {
 public:
  // Takes ownership.
  explicit Model(plateau_model* handle) : handle_(handle) {}

  /// Fits a model. A maximum at infinity is a result, not a failure: read the model's warnings.
  static Model fit(const Table& data, const Options& options = Options()) {
    return Model(detail::get<plateau_model*>(plateau_fit, data.handle(), options.handle()));
  }
  /// Makes a parametric model without fitting. The option fixed gives every coefficient, and the
  /// table gives the factors their levels.
  static Model specify(const Table& covariates, const Options& options) {
    return Model(
        detail::get<plateau_model*>(plateau_specify, covariates.handle(), options.handle()));
  }
  /// Loads a saved model from a file.
  static Model load(const std::string& path) {
    return Model(detail::get<plateau_model*>(plateau_model_load, detail::c_text(path)));
  }
  /// Loads a model from the contents of a saved file.
  static Model load_from_text(const std::string& text) {
    return Model(detail::get<plateau_model*>(plateau_model_load_from_memory, text.data(),
                                             detail::count(text)));
  }
  /// Saves the model as JSON, with no patient rows unless the fit allowed them. A failure leaves
  /// any old file whole.
  void save(const std::string& path) const {
    detail::check(plateau_model_save(handle(), detail::c_text(path)));
  }
  /// The contents that a saved file would have.
  std::string save_to_text() const {
    return detail::get_text(plateau_model_save_to_text, handle());
  }

  /// One of the model's results: statistics, coefficients, cure_fraction, warnings, covariance,
  /// cholesky, profile, replicates, baseline, knots or inputs; and, for some models, path,
  /// path_coefficients, bandwidths or external.
  Table table(const std::string& name) const {
    return detail::get_table(plateau_model_table, handle(), detail::c_text(name));
  }
  /// The main results as text (the default), json or csv.
  std::string summary(const std::string& format = "text") const {
    return detail::get_text(plateau_model_summary, handle(), detail::c_text(format));
  }
  /// Predicts the option quantity for every row, in order. The columns are row (from 1), time,
  /// estimate, lower, upper, status and detail. A row that cannot be scored is marked by its
  /// status.
  Table predict(const Table& data, const Options& options = Options()) const {
    return detail::get_table(plateau_predict, handle(), data.handle(), options.handle());
  }

  /// Copies a parametric model with other coefficients, which it takes as known without error.
  Model with_coefficients(const std::vector<double>& values) const {
    return Model(detail::get<plateau_model*>(plateau_model_with_coefficients, handle(),
                                             values.data(), detail::count(values)));
  }
  /// Draws coefficients from their joint normal approximation, a row for each draw.
  Table draw(const Options& options = Options()) const {
    return detail::get_table(plateau_model_draw, handle(), options.handle());
  }
  /// A parametric model's log-likelihood, score and Hessian on the given rows.
  Table likelihood(const Table& data, const Options& options = Options()) const {
    return detail::get_table(plateau_likelihood, handle(), data.handle(), options.handle());
  }
  /// Simulates an outcome for each row of covariates.
  Table simulate(const Table& covariates, const Options& options = Options()) const {
    return detail::get_table(plateau_simulate, handle(), covariates.handle(), options.handle());
  }

  /// Measures how well the model predicts the given rows: a row for each metric and time.
  Table evaluate(const Table& data, const Options& options = Options()) const {
    return detail::get_table(plateau_evaluate, handle(), data.handle(), options.handle());
  }
  /// Runs an analysis of the model and the rows, such as effects_table, residuals or bootstrap.
  Table analyse(const std::string& name, const Table& data,
                const Options& options = Options()) const {
    return detail::get_table(plateau_analyse, handle(), data.handle(), detail::c_text(name),
                             options.handle());
  }
  /// Draws such an analysis as SVG, such as fit, calibration or nomogram.
  std::string plot(const std::string& name, const Table& data,
                   const Options& options = Options()) const {
    return detail::get_text(plateau_plot, handle(), data.handle(), detail::c_text(name),
                            options.handle());
  }
  /// Writes every analysis of the model and the rows as one self-contained HTML page.
  std::string report(const Table& data, const Options& options = Options()) const {
    return detail::get_text(plateau_report, handle(), data.handle(), options.handle());
  }
  /// Copies the model, adding a table from its analysis bootstrap to any replicates that it has.
  Model with_replicates(const Table& replicates) const {
    return Model(
        detail::get<plateau_model*>(plateau_model_with_replicates, handle(), replicates.handle()));
  }
  /// The size or power of a trial whose control arm follows this model of historical data.
  Table design_trial(const Options& options) const {
    return detail::get_table(plateau_analyse, handle(), nullptr, "trial_design", options.handle());
  }

  const plateau_model* handle() const { return handle_.get(); }

 private:
  detail::Owned<plateau_model> handle_;
};

/// Fits each of the options latency_models with each of structures, and ranks them by AIC.
inline Table compare(const Table& data, const Options& options = Options()) {
  return detail::get_table(plateau_compare, data.handle(), options.handle());
}

/// Tests a model against a larger one that holds it, fitted to the same rows. For two sampled
/// models, gives the pseudo Bayes factor of the second.
inline Table likelihood_ratio(const Model& smaller, const Model& larger) {
  return detail::get_table(plateau_likelihood_ratio, smaller.handle(), larger.handle());
}

/// The first model's metrics less the second's, with intervals, on the rows that both can score.
inline Table evaluate_pair(const Model& first, const Model& second, const Table& data,
                           const Options& options = Options()) {
  return detail::get_table(plateau_evaluate_pair, first.handle(), second.handle(), data.handle(),
                           options.handle());
}

/// Runs an analysis that needs no model, such as kaplan_meier, follow_up, cohort_table or
/// screening.
inline Table analyse(const std::string& name, const Table& data,
                     const Options& options = Options()) {
  return detail::get_table(plateau_analyse, nullptr, data.handle(), detail::c_text(name),
                           options.handle());
}

/// Draws kaplan_meier or cumulative_incidence as SVG.
inline std::string plot(const std::string& name, const Table& data,
                        const Options& options = Options()) {
  return detail::get_text(plateau_plot, nullptr, data.handle(), detail::c_text(name),
                          options.handle());
}

/// The size or power of a two-arm trial under the proportional-hazards mixture cure model.
inline Table design_trial(const Options& options) {
  return detail::get_table(plateau_analyse, nullptr, nullptr, "trial_design", options.handle());
}

/// Lists every option with its type, default and help.
inline Table describe_options() { return detail::get_table(plateau_options_describe); }

// One patient's results, an entry per time. Reusing it keeps scoring free of allocation.
struct Scores {
  std::vector<double> estimates;
  std::vector<double> lower;
  std::vector<double> upper;
  std::vector<int32_t> statuses;  // plateau_row_status values
};

/// Scores one patient at a time. It never changes, so threads may share it.
class Scorer {
 public:
  /// Prepares a model to answer the question that the options of a prediction ask.
  explicit Scorer(const Model& model, const Options& options = Options())
      : handle_(
            detail::get<plateau_scorer*>(plateau_scorer_create, model.handle(), options.handle())),
        outputs_(
            static_cast<std::size_t>(detail::get<int64_t>(plateau_scorer_output_count, handle()))) {
  }

  /// The columns that describe a patient, in the order in which they are passed.
  std::vector<std::string> input_names() const {
    std::vector<std::string> names;
    while (detail::count(names) < detail::get<int64_t>(plateau_scorer_input_count, handle())) {
      names.emplace_back(
          detail::get<const char*>(plateau_scorer_input_name, handle(), detail::count(names)));
    }
    return names;
  }
  /// The number that stands for a level of an input that is a factor. Inputs count from 0.
  double level(std::size_t input, const std::string& label) const {
    return detail::get<double>(plateau_scorer_level, handle(), static_cast<int64_t>(input),
                               detail::c_text(label));
  }
  /// Turns a patient's named fields into inputs. Each is a number, a level or a date, as text.
  std::vector<double> read_fields(const std::vector<std::string>& names,
                                  const std::vector<std::string>& fields) const {
    detail::require(names.size() == fields.size(), "There must be one field for each name.");
    std::vector<double> inputs(
        static_cast<std::size_t>(detail::get<int64_t>(plateau_scorer_input_count, handle())));
    detail::check(plateau_scorer_read_fields(handle(), detail::c_texts(names).data(),
                                             detail::c_texts(fields).data(), detail::count(names),
                                             inputs.data(), detail::count(inputs)));
    return inputs;
  }
  /// The number of results for each patient: one for each time or probability.
  std::size_t output_count() const { return outputs_; }

  // Without intervals, `out.lower` and `out.upper` are left empty.
  void score(const std::vector<double>& inputs, Scores& out, bool intervals = false) const {
    out.estimates.resize(outputs_);
    out.statuses.resize(outputs_);
    out.lower.resize(intervals ? outputs_ : 0);
    out.upper.resize(intervals ? outputs_ : 0);
    detail::check(plateau_scorer_score(handle(), inputs.data(), detail::count(inputs),
                                       out.estimates.data(), intervals ? out.lower.data() : nullptr,
                                       intervals ? out.upper.data() : nullptr, out.statuses.data(),
                                       detail::count(out.estimates)));
  }

  const plateau_scorer* handle() const { return handle_.get(); }

 private:
  detail::Owned<plateau_scorer> handle_;
  std::size_t outputs_;
};

}  // namespace api
}  // namespace plateau

#endif  // PLATEAU_PLATEAU_HPP
