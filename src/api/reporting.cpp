#include "api/guard.hpp"
#include "evaluation/validation.hpp"
#include "model/replicates.hpp"
#include "report/analyses.hpp"
#include "report/html_report.hpp"

using namespace plateau;

namespace {

/// Runs `work` on an analysis, and then refuses any option that it did not read.
template <class Work>
auto analysed(std::string_view name, const plateau_model* model, const plateau_table* data,
              const plateau_options* options, Work work) {
  Analysis analysis(name, model == nullptr ? nullptr : model->model,
                    data == nullptr || data->table.columns().empty() ? nullptr : &data->table,
                    options_or_defaults(options));
  auto result = work(name, analysis);
  analysis.finish();
  return result;
}

}  // namespace

plateau_status plateau_analyse(const plateau_model* model, const plateau_table* data,
                               const char* name, const plateau_options* options,
                               plateau_table** out) {
  return create(out, [&] {
    return analysed(required_text(name, "name"), model, data, options, analysis_table);
  });
}

plateau_status plateau_plot(const plateau_model* model, const plateau_table* data, const char* name,
                            const plateau_options* options, plateau_text** out) {
  return create(out, [&] {
    return analysed(required_text(name, "name"), model, data, options, analysis_plot);
  });
}

plateau_status plateau_evaluate(const plateau_model* model, const plateau_table* data,
                                const plateau_options* options, plateau_table** out) {
  return plateau_analyse(model, data, "metrics", options, out);
}

plateau_status plateau_evaluate_pair(const plateau_model* first, const plateau_model* second,
                                     const plateau_table* data, const plateau_options* options,
                                     plateau_table** out) {
  return create(out, [&] {
    return analysed("metrics", first, data, options, [&](std::string_view, Analysis& analysis) {
      return evaluate_pair(analysis, required(second, "second").model);
    });
  });
}

plateau_status plateau_report(const plateau_model* model, const plateau_table* data,
                              const plateau_options* options, plateau_text** out) {
  return create(out, [&] {
    return html_report(required(model, "model").model, required(data, "data").table,
                       options_or_defaults(options));
  });
}

plateau_status plateau_model_with_replicates(const plateau_model* model,
                                             const plateau_table* replicates, plateau_model** out) {
  return create(out, [&] {
    return std::make_shared<const Model>(
        with_replicates(*required(model, "model").model, required(replicates, "replicates").table));
  });
}
