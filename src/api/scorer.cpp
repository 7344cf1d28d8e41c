#include "model/scorer.hpp"

#include <memory>

#include "api/guard.hpp"
#include "model/patients.hpp"
#include "model/predict.hpp"

using namespace plateau;

namespace {

static_assert(static_cast<int>(RowStatus::not_reached) == PLATEAU_ROW_NOT_REACHED &&
              static_cast<int>(RowStatus::invalid_value) == PLATEAU_ROW_INVALID_VALUE);

const Inquiry& scorer_of(const plateau_scorer* scorer) {
  return required(scorer, "scorer").inquiry;
}

const Input& input_at(const plateau_scorer* scorer, int64_t input) {
  const std::span<const Input> inputs = scorer_of(scorer).inputs;
  return inputs[checked_position(input, inputs.size(), "input")];
}

[[noreturn]] void fail_on_lengths(const Inquiry& scorer, int64_t input_count, int64_t capacity) {
  fail(Fault::argument, "The scorer takes ", scorer.inputs.size(), " inputs and gives ",
       scorer.arguments.size(), " results, but was passed ", input_count, " inputs and room for ",
       capacity, ".");
}

Table table_of_fields(const char* const* names, const char* const* fields, int64_t count) {
  const std::span<const char* const> cells = required_array(fields, count, "fields");
  Table table;
  for (const char* name : required_array(names, count, "names")) {
    const char* cell = cells[table.columns().size()];
    table.add_cell(std::string(required_text(name, "name")), cell == nullptr ? "" : cell);
  }
  return table;
}

}  // namespace

plateau_status plateau_scorer_create(const plateau_model* model, const plateau_options* options,
                                     plateau_scorer** out) {
  return create(out, [&] {
    OptionReader reader(options_or_defaults(options));
    reader.text(kThreads);    // it uses one, which is within any limit
    reader.text(kIntervals);  // the caller's buffers decide
    const std::shared_ptr<const Model>& source = required(model, "model").model;
    reader.inherit(source->report.settings);
    Inquiry inquiry(source, choose_quantity(*source, reader), reader);
    reader.refuse_unread(concat("scoring ", inquiry.quantity->name));
    return inquiry;
  });
}

void plateau_scorer_free(plateau_scorer* scorer) { delete scorer; }

plateau_status plateau_scorer_input_count(const plateau_scorer* scorer, int64_t* out) {
  return guarded([&] { required(out, "out") = std::ssize(scorer_of(scorer).inputs); });
}

plateau_status plateau_scorer_input_name(const plateau_scorer* scorer, int64_t input,
                                         const char** out) {
  return guarded([&] { required(out, "out") = input_at(scorer, input).name.c_str(); });
}

plateau_status plateau_scorer_level(const plateau_scorer* scorer, int64_t input, const char* label,
                                    double* out) {
  return guarded([&] {
    const Input& factor = input_at(scorer, input);
    if (factor.levels.empty()) {
      fail(Fault::argument, "Input ", in_quotes(factor.name), " is a number, not a factor.");
    }
    const std::string_view text = &required(label, "label");
    required(out, "out") = text.empty() ? kMissing : factor.level_value(text).value_or(kInfinity);
  });
}

plateau_status plateau_scorer_read_fields(const plateau_scorer* scorer, const char* const* names,
                                          const char* const* fields, int64_t count, double* inputs,
                                          int64_t input_count) {
  const FloatingPointScope scope;
  return guarded([&] {
    const Inquiry& prepared = scorer_of(scorer);
    if (input_count != std::ssize(prepared.inputs)) {
      fail(Fault::argument, "The scorer takes ", prepared.inputs.size(), " inputs, not ",
           input_count, ".");
    }
    const Table table = table_of_fields(names, fields, count);
    OptionReader reader(options_or_defaults(nullptr));
    reader.inherit(prepared.model->report.settings);
    const Patients patients(prepared, table, reader);
    std::vector<double> patient = patients.blank();
    patients.read(0, patient);
    std::ranges::copy(patient, required_array(inputs, input_count, "inputs").begin());
  });
}

plateau_status plateau_scorer_output_count(const plateau_scorer* scorer, int64_t* out) {
  return guarded([&] { required(out, "out") = std::ssize(scorer_of(scorer).arguments); });
}

plateau_status plateau_scorer_score(const plateau_scorer* scorer, const double* inputs,
                                    int64_t input_count, double* estimates, double* lower,
                                    double* upper, int32_t* statuses, int64_t capacity) {
  return guarded([&] {
    const Inquiry& prepared = scorer_of(scorer);
    if (input_count != std::ssize(prepared.inputs) || capacity < std::ssize(prepared.arguments)) {
      fail_on_lengths(prepared, input_count, capacity);
    }
    if (input_count > 0) required(inputs, "inputs");
    if ((lower == nullptr) != (upper == nullptr))
      fail_on_null(lower == nullptr ? "lower" : "upper");
    const Scores out{&required(estimates, "estimates"), lower, upper, statuses};
    if (FloatingPointScope::is_needed()) [[unlikely]] {
      const FloatingPointScope scope;
      score(prepared, inputs, out);
    } else {
      score(prepared, inputs, out);
    }
  });
}
