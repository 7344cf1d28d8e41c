#include "api/guard.hpp"
#include "api/option_catalogue.hpp"

using namespace plateau;

namespace {

template <class Value>
plateau_status set(plateau_options* options, const char* name, Value value) {
  return guarded([&] {
    const FloatingPointScope scope;
    Options& target = required(options, "options").options;
    target.set(find_option(required_text(name, "name")), value());
  });
}

}  // namespace

plateau_status plateau_options_create(plateau_options** out) {
  return create(out, [] { return Options(); });
}

void plateau_options_free(plateau_options* options) { delete options; }

plateau_status plateau_options_set(plateau_options* options, const char* name, const char* value) {
  return set(options, name, [&] { return &required(value, "value"); });
}

plateau_status plateau_options_set_number(plateau_options* options, const char* name,
                                          double value) {
  return set(options, name, [&] { return format_number(value); });
}

plateau_status plateau_options_set_integer(plateau_options* options, const char* name,
                                           int64_t value) {
  return set(options, name, [&] { return std::to_string(value); });
}

plateau_status plateau_options_set_boolean(plateau_options* options, const char* name,
                                           int32_t value) {
  return set(options, name, [&] { return value != 0 ? "true" : "false"; });
}

plateau_status plateau_options_set_numbers(plateau_options* options, const char* name,
                                           const double* values, int64_t count) {
  return set(options, name, [&] {
    std::string list;
    for (const double value : required_array(values, count, "values")) {
      list += concat(list.empty() ? "" : ",", value);
    }
    return list;
  });
}

plateau_status plateau_options_set_table(plateau_options* options, const char* name,
                                         const plateau_table* table) {
  return guarded([&] {
    required(options, "options")
        .options.set_table(find_option(required_text(name, "name")),
                           std::make_shared<const Table>(required(table, "table").table));
  });
}

plateau_status plateau_options_set_progress(plateau_options* options, plateau_progress callback,
                                            void* payload) {
  return guarded([&] {
    Options& target = required(options, "options").options;
    target.progress = callback;
    target.progress_payload = payload;
  });
}

plateau_status plateau_options_describe(plateau_table** out) {
  return create(out, describe_options);
}
