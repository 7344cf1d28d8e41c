#include "report/html_report.hpp"

#include "estimators/bootstrap.hpp"
#include "evaluation/cohort.hpp"
#include "report/report_sections.hpp"
#include "resampling/resampler.hpp"

namespace plateau {
namespace {

constexpr std::size_t kMostDefaultGroups = 4;

/// The first covariate that splits the patients into a few groups, such as the arm of a trial.
std::string default_grouping(const Model& model, const Table& data) {
  for (const Input& input : model.encoding.inputs) {
    const Column* column = data.find(input.name);
    if (column == nullptr) continue;
    const bool is_flag = !column->is_text() && std::ranges::all_of(column->numbers, [](double x) {
      return x == 0 || x == 1 || std::isnan(x);
    });
    if (input.levels.empty() ? is_flag : input.levels.size() <= kMostDefaultGroups)
      return input.name;
  }
  return "";
}

}  // namespace

Table HtmlReport::shown(
    const Table& table,
    std::initializer_list<std::pair<std::string_view, std::string_view>> columns) {
  Table result;
  for (const auto& [name, heading] : columns) {
    Column column = table.at(name, "the report");
    if (column.is_text() && column.labels.empty()) continue;
    if (name == "p" || name.ends_with("_p") || name.starts_with("p_"))
      column = column_of("", column.numbers, p_text);
    if (column.kind == ColumnKind::flag)
      column = column_of("", column.numbers, [](double flag) {
        return std::string(flag == 0 ? "No" : flag == 1 ? "Yes" : "");
      });
    column.name = heading;
    result.add(std::move(column));
  }
  return result;
}

Table HtmlReport::with_intervals(Table table) {
  std::vector<std::string> texts;
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    const auto figure = [&](std::string_view name) {
      return table.at(name, "the report").numbers[row];
    };
    texts.push_back(with_interval(figure("estimate"), {figure("lower"), figure("upper")}));
  }
  table.add(text_column("interval", texts));
  return table;
}

std::string HtmlReport::relation(double p) {
  const std::string text = p_text(p);
  if (text.empty()) return "is undefined";
  return is_digit(text[0]) ? "= " + text : concat(text[0], " ", text.substr(1));
}

std::string HtmlReport::write() {
  constexpr std::array kSections{
      &HtmlReport::summary, &HtmlReport::patients, &HtmlReport::follow_up,
      &HtmlReport::learnt,  &HtmlReport::sampled,  &HtmlReport::effects,
      &HtmlReport::fit,     &HtmlReport::accuracy, &HtmlReport::nomogram};
  for (const Warning& warning : analysis_->model().report.warnings)
    warnings_.push_back(warning.message);
  for (std::size_t k = 0; k < kSections.size(); ++k) {
    const Job::Part part(analysis_->job, k, kSections.size());
    (this->*kSections[k])();
  }
  Page whole;
  whole.heading("Warnings");
  for (const std::string& warning : warnings_) whole.warning(warning);
  if (warnings_.empty()) whole.paragraph("Neither the fit nor the checks below raised a warning.");
  whole.append(page_);
  return whole.finish(analysis_->options.text(kTitle));
}

std::string html_report(std::shared_ptr<const Model> model, const Table& data,
                        const Options& options) {
  Options chosen = options;
  if (!chosen.values.contains(kBy.name)) chosen.set(kBy, default_grouping(*model, data));
  Analysis analysis("a report", std::move(model), &data, chosen);
  analysis
      .groups();  // so that a fault in the data or in these options fails the call, not a section
  if (analysis.options.is_set(kVariables)) describe_cohort(analysis);
  if (analysis.options.number(kBootstrap) > 0 && analysis.model().posterior() == nullptr &&
      analysis.model().report.replicates.row_count() == 0 && analysis.is_fitted_data()) {
    const Job::Part part(analysis.job, 0, 8);
    analysis.replace_model(bootstrapped(analysis.study(), data, analysis.options, analysis.job));
  }
  std::string html = HtmlReport(analysis).write();
  analysis.finish();
  return html;
}

}  // namespace plateau
