#include "fuzz/client.hpp"

#include <cmath>
#include <stdexcept>

#include "helpers/draws.hpp"
#include "support/text.hpp"

namespace fuzzing {
namespace {

constexpr int kMostReports = 60;

int32_t cancel_soon(void* /*payload*/, const char* /*stage*/, double fraction) {
  static int reports = 0;
  static double last_fraction = 0;
  reports = fraction < last_fraction || reports >= kMostReports ? 0 : reports + 1;
  last_fraction = fraction;
  return reports == kMostReports ? 1 : 0;
}

std::string trial_text() {
  testing::Draws draws(1);
  std::string text = "time,event,arm,age,stage,entry,upper,w,centre,id,rate\n";
  for (int row = 0; row < 60; ++row) {
    const double onset = draws.uniform() < 0.6 ? draws.exponential() : HUGE_VAL;
    const double time = std::ceil(100 * std::min(onset, 1 + 8 * draws.uniform())) / 100;
    text += plateau::concat(time, ",", onset <= time ? 1 : 0, ",", row % 2, ",",
                            std::round(60 + 9 * draws.normal()), ",",
                            std::string(static_cast<std::size_t>(1 + row % 3), 'I'), ",",
                            row % 4 == 0 ? time / 4 : 0, ",", 1.5 * time, ",", 1 + row % 2, ",",
                            row / 15, ",", row, ",0.01\n");
  }
  return text;
}

}  // namespace

bool worked(plateau_status status) {
  const std::string message = plateau_last_error();
  if (status == PLATEAU_ERROR_INTERNAL ||
      (status != PLATEAU_OK && (message.empty() || !plateau::is_utf8(message))))
    throw std::logic_error("A call failed badly: " + message);
  return status == PLATEAU_OK;
}

std::string take_until(std::string_view& text, std::string_view mark) {
  std::string taken(text.substr(0, text.find(mark)));
  text.remove_prefix(std::min(text.size(), taken.size() + mark.size()));
  return taken;
}

Owned<plateau_options> options_from(std::string_view lines) {
  Owned<plateau_options> options = make<plateau_options>(plateau_options_create);
  while (!lines.empty()) {
    const std::string line = take_until(lines, "\n");
    std::string_view value = line;
    const std::string name = take_until(value, "=");
    if (name == "external" || name == "neighbours" || name == "life_table") {
      // As a table, with | between its rows, so that no file is opened.
      std::string rows(value);
      for (char& c : rows) c = c == '|' ? '\n' : c;
      worked(plateau_options_set_table(
          options.get(), name.c_str(),
          make<plateau_table>(plateau_table_parse_csv, rows.data(), std::ssize(rows), nullptr)
              .get()));
    } else if (name.find('\0') == std::string::npos) {
      worked(plateau_options_set(options.get(), name.c_str(), std::string(value).c_str()));
    }
  }
  worked(plateau_options_set(options.get(), "threads", "1"));
  worked(plateau_options_set_progress(options.get(), cancel_soon, nullptr));
  return options;
}

const plateau_table* small_trial() {
  static const std::string text = trial_text();
  static const Owned<plateau_table> table =
      make<plateau_table>(plateau_table_parse_csv, text.data(), std::ssize(text), nullptr);
  return table.get();
}

void tour(const plateau_model* model, const plateau_table* data) {
  if (model == nullptr) return;
  for (const char* format : {"text", "json"})
    make<plateau_text>(plateau_model_summary, model, format);
  for (const char* name : {"covariance", "baseline", "knots", "inputs"})
    make<plateau_table>(plateau_model_table, model, name);
  for (const char* question : {"", "times=0.5,20"})
    make<plateau_table>(plateau_predict, model, data, options_from(question).get());
  const Owned<plateau_text> saved = make<plateau_text>(plateau_model_save_to_text, model);
  if (saved && !make<plateau_model>(plateau_model_load_from_memory, plateau_text_data(saved.get()),
                                    plateau_text_size(saved.get())))
    throw std::logic_error(std::string("A saved model does not open: ") + plateau_last_error());
}

}  // namespace fuzzing
