// plateau for C++: owning classes and exceptions over the C API. Header-only; needs C++17.
// plateau.h documents each call.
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

struct Free {
  void operator()(plateau_table* handle) const { plateau_table_free(handle); }
  void operator()(plateau_options* handle) const { plateau_options_free(handle); }
  void operator()(plateau_model* handle) const { plateau_model_free(handle); }
  void operator()(plateau_scorer* handle) const { plateau_scorer_free(handle); }
  void operator()(plateau_text* handle) const { plateau_text_free(handle); }
};

template <class Handle>
using Owned = std::unique_ptr<Handle, Free>;

/// Calls a C function whose last parameter receives its result.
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

inline std::vector<const char*> pointers(const std::vector<std::string>& texts) {
  std::vector<const char*> result;
  result.reserve(texts.size());
  for (const std::string& text : texts) result.push_back(text.c_str());
  return result;
}

}  // namespace detail

inline std::string version() { return plateau_version(); }

class Table;

/// Settings by name. Each setter returns the options, so calls can be chained.
class Options {
 public:
  /// Given a stage and a fraction done; returns false to cancel. An exception cancels too.
  using Progress = std::function<bool(const char* stage, double fraction)>;

  Options() : handle_(detail::get<plateau_options*>(plateau_options_create)) {}

  /// Options({{"incidence", "arm + age"}, {"link", "probit"}})
  Options(std::initializer_list<std::pair<std::string, std::string>> settings) : Options() {
    for (const auto& setting : settings) set(setting.first, setting.second);
  }

  Options& set(const std::string& name, const std::string& value) {
    return checked(plateau_options_set(handle_.get(), name.c_str(), value.c_str()));
  }
  Options& set_number(const std::string& name, double value) {
    return checked(plateau_options_set_number(handle_.get(), name.c_str(), value));
  }
  Options& set_integer(const std::string& name, int64_t value) {
    return checked(plateau_options_set_integer(handle_.get(), name.c_str(), value));
  }
  Options& set_boolean(const std::string& name, bool value) {
    return checked(plateau_options_set_boolean(handle_.get(), name.c_str(), value ? 1 : 0));
  }
  Options& set_numbers(const std::string& name, const std::vector<double>& values) {
    return checked(plateau_options_set_numbers(handle_.get(), name.c_str(), values.data(),
                                               detail::count(values)));
  }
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

/// Named columns of numbers or text.
class Table {
 public:
  Table() : handle_(detail::get<plateau_table*>(plateau_table_create)) {}
  /// Takes ownership.
  explicit Table(plateau_table* handle) : handle_(handle) {}

  static Table read_csv(const std::string& path, const Options& options = {}) {
    return Table(
        detail::get<plateau_table*>(plateau_table_read_csv, path.c_str(), options.handle()));
  }
  static Table parse_csv(const std::string& text, const Options& options = {}) {
    return Table(detail::get<plateau_table*>(plateau_table_parse_csv, text.data(),
                                             detail::count(text), options.handle()));
  }

  Table& add_numbers(const std::string& name, const std::vector<double>& values) {
    detail::check(plateau_table_add_numbers(handle_.get(), name.c_str(), values.data(),
                                            detail::count(values)));
    return *this;
  }
  Table& add_text(const std::string& name, const std::vector<std::string>& values) {
    detail::check(plateau_table_add_text(handle_.get(), name.c_str(),
                                         detail::pointers(values).data(), detail::count(values)));
    return *this;
  }
  Table& add_matrix(const std::vector<std::string>& names, const std::vector<double>& values,
                    plateau_layout layout = PLATEAU_COLUMN_MAJOR) {
    if (names.empty() || values.size() % names.size() != 0) {
      throw Error(PLATEAU_ERROR_ARGUMENT, "The values do not fill one column for each name.");
    }
    detail::check(plateau_table_add_matrix(
        handle_.get(), detail::pointers(names).data(), values.data(),
        detail::count(values) / detail::count(names), detail::count(names), layout));
    return *this;
  }

  std::size_t row_count() const {
    return static_cast<std::size_t>(detail::get<int64_t>(plateau_table_row_count, handle()));
  }
  std::vector<std::string> column_names() const {
    std::vector<std::string> names;
    while (detail::count(names) < detail::get<int64_t>(plateau_table_column_count, handle())) {
      names.emplace_back(
          detail::get<const char*>(plateau_table_column_name, handle(), detail::count(names)));
    }
    return names;
  }
  bool is_text(const std::string& name) const {
    return detail::get<int32_t>(plateau_table_is_text, handle(), name.c_str()) != 0;
  }
  std::vector<double> numbers(const std::string& name) const {
    std::vector<double> values(row_count());
    detail::check(
        plateau_table_get_numbers(handle(), name.c_str(), values.data(), detail::count(values)));
    return values;
  }
  std::vector<std::string> texts(const std::string& name) const {
    std::vector<std::string> values(row_count());
    int64_t row = 0;
    for (std::string& value : values) {
      value = detail::get<const char*>(plateau_table_get_text, handle(), name.c_str(), row++);
    }
    return values;
  }
  std::string format(const std::string& format = "text") const {
    return detail::get_text(plateau_table_format, handle(), format.c_str());
  }

  const plateau_table* handle() const { return handle_.get(); }

 private:
  detail::Owned<plateau_table> handle_;
};

inline Options& Options::set_table(const std::string& name, const Table& table) {
  return checked(plateau_options_set_table(handle_.get(), name.c_str(), table.handle()));
}

/// A fitted model. It never changes, so threads may share it.
class Model {
 public:
  /// Takes ownership.
  explicit Model(plateau_model* handle) : handle_(handle) {}

  static Model fit(const Table& data, const Options& options = {}) {
    return Model(detail::get<plateau_model*>(plateau_fit, data.handle(), options.handle()));
  }
  static Model specify(const Table& covariates, const Options& options) {
    return Model(
        detail::get<plateau_model*>(plateau_specify, covariates.handle(), options.handle()));
  }
  static Model load(const std::string& path) {
    return Model(detail::get<plateau_model*>(plateau_model_load, path.c_str()));
  }
  static Model load_from_text(const std::string& text) {
    return Model(detail::get<plateau_model*>(plateau_model_load_from_memory, text.data(),
                                             detail::count(text)));
  }
  void save(const std::string& path) const {
    detail::check(plateau_model_save(handle(), path.c_str()));
  }
  std::string save_to_text() const {
    return detail::get_text(plateau_model_save_to_text, handle());
  }

  Table table(const std::string& name) const {
    return Table(detail::get<plateau_table*>(plateau_model_table, handle(), name.c_str()));
  }
  std::string summary(const std::string& format = "text") const {
    return detail::get_text(plateau_model_summary, handle(), format.c_str());
  }
  Table predict(const Table& data, const Options& options = {}) const {
    return Table(
        detail::get<plateau_table*>(plateau_predict, handle(), data.handle(), options.handle()));
  }

  Model with_coefficients(const std::vector<double>& values) const {
    return Model(detail::get<plateau_model*>(plateau_model_with_coefficients, handle(),
                                             values.data(), detail::count(values)));
  }
  Table draw(const Options& options = {}) const {
    return Table(detail::get<plateau_table*>(plateau_model_draw, handle(), options.handle()));
  }
  Table likelihood(const Table& data, const Options& options = {}) const {
    return Table(
        detail::get<plateau_table*>(plateau_likelihood, handle(), data.handle(), options.handle()));
  }
  Table simulate(const Table& covariates, const Options& options = {}) const {
    return Table(detail::get<plateau_table*>(plateau_simulate, handle(), covariates.handle(),
                                             options.handle()));
  }

  const plateau_model* handle() const { return handle_.get(); }

 private:
  detail::Owned<plateau_model> handle_;
};

inline Table compare(const Table& data, const Options& options = {}) {
  return Table(detail::get<plateau_table*>(plateau_compare, data.handle(), options.handle()));
}

inline Table likelihood_ratio(const Model& smaller, const Model& larger) {
  return Table(
      detail::get<plateau_table*>(plateau_likelihood_ratio, smaller.handle(), larger.handle()));
}

inline Table describe_options() {
  return Table(detail::get<plateau_table*>(plateau_options_describe));
}

/// One patient's results, an entry per time. Reusing it keeps scoring free of allocation.
struct Scores {
  std::vector<double> estimates;
  std::vector<double> lower;
  std::vector<double> upper;
  std::vector<int32_t> statuses;  ///< plateau_row_status values
};

/// Scores one patient at a time. It never changes, so threads may share it.
class Scorer {
 public:
  explicit Scorer(const Model& model, const Options& options = {})
      : handle_(
            detail::get<plateau_scorer*>(plateau_scorer_create, model.handle(), options.handle())),
        outputs_(
            static_cast<std::size_t>(detail::get<int64_t>(plateau_scorer_output_count, handle()))) {
  }

  std::vector<std::string> input_names() const {
    std::vector<std::string> names;
    while (detail::count(names) < detail::get<int64_t>(plateau_scorer_input_count, handle())) {
      names.emplace_back(
          detail::get<const char*>(plateau_scorer_input_name, handle(), detail::count(names)));
    }
    return names;
  }
  double level(int64_t input, const std::string& label) const {
    return detail::get<double>(plateau_scorer_level, handle(), input, label.c_str());
  }
  std::size_t output_count() const { return outputs_; }

  /// Without intervals, `out.lower` and `out.upper` are left empty.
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
