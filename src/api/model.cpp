#include "api/guard.hpp"
#include "estimators/fit.hpp"
#include "model/model_file.hpp"
#include "model/predict.hpp"
#include "report/model_tables.hpp"
#include "report/summary.hpp"
#include "support/files.hpp"
#include "table/table_writer.hpp"

using namespace plateau;

namespace {

const Model& model_of(const plateau_model* model) { return *required(model, "model").model; }

std::shared_ptr<const Model> load(std::span<const char> text) {
  return std::make_shared<const Model>(load_model({text.data(), text.size()}));
}

}  // namespace

plateau_status plateau_fit(const plateau_table* data, const plateau_options* options,
                           plateau_model** out) {
  return create(out, [&] {
    return std::make_shared<const Model>(
        fit(required(data, "data").table, options_or_defaults(options)));
  });
}

void plateau_model_free(plateau_model* model) { delete model; }

plateau_status plateau_model_table(const plateau_model* model, const char* name,
                                   plateau_table** out) {
  return create(out, [&] { return model_table(model_of(model), required_text(name, "name")); });
}

plateau_status plateau_model_summary(const plateau_model* model, const char* format,
                                     plateau_text** out) {
  return create(out, [&] {
    const Model& source = model_of(model);
    const Format chosen = checked_format(format);
    if (chosen == Format::csv) return to_csv(model_table(source, "coefficients"));
    return chosen == Format::text ? text_summary(source) : json_summary(source);
  });
}

plateau_status plateau_model_save(const plateau_model* model, const char* path) {
  const FloatingPointScope scope;
  return guarded([&] { replace_file(&required(path, "path"), save_model(model_of(model))); });
}

plateau_status plateau_model_save_to_text(const plateau_model* model, plateau_text** out) {
  return create(out, [&] { return save_model(model_of(model)); });
}

plateau_status plateau_model_load(const char* path, plateau_model** out) {
  return create(out, [&] {
    Job one_thread;
    return load(read_file(&required(path, "path"), one_thread, kMaxModelFileBytes));
  });
}

plateau_status plateau_model_load_from_memory(const char* bytes, int64_t size,
                                              plateau_model** out) {
  return create(out, [&] { return load(required_array(bytes, size, "bytes")); });
}

plateau_status plateau_predict(const plateau_model* model, const plateau_table* data,
                               const plateau_options* options, plateau_table** out) {
  return create(out, [&] {
    return predict(required(model, "model").model, required(data, "data").table,
                   options_or_defaults(options));
  });
}
