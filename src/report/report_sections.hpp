// The sections of the HTML report, and what they share.
#pragma once

#include "report/analyses.hpp"
#include "report/page.hpp"
#include "report/wording.hpp"
#include "table/row_writer.hpp"

namespace plateau {

class HtmlReport {
 public:
  explicit HtmlReport(Analysis& analysis) : analysis_(&analysis) {}
  std::string write();

 private:
  void summary();
  void patients();
  void follow_up();
  void learnt();
  void sampled();
  void effects();
  void fit();
  void accuracy();
  void nomogram();

  /// A piece that does not suit this model says why, and the rest go on.
  template <class Piece>
  void attempt(Piece piece) {
    try {
      piece();
    } catch (const Error& error) {
      if (error.fault() == Fault::cancelled) throw;
      page_.paragraph(concat("Not shown. ", error.what()));
    }
  }
  Table table(std::string_view name) { return analysis_table(name, *analysis_); }
  void figure(std::string_view name, std::string_view caption) {
    attempt([&] { page_.figure(analysis_plot(name, *analysis_), caption); });
  }
  std::string coverage() const {
    return concat("(", percent(analysis_->options.number(kLevel)), " CI)");
  }

  std::string terms_of(const Option& formula) const;

  /// Some of a table's columns, under headings for people. A column of empty notes is left out.
  static Table shown(const Table& table,
                     std::initializer_list<std::pair<std::string_view, std::string_view>> columns);

  /// With one more column, "interval": each row's estimate and limits as text.
  static Table with_intervals(Table table);

  /// "= 0.03" or "< 0.001".
  static std::string relation(double p);

  Analysis* analysis_;
  Page page_;
  std::vector<std::string> warnings_;
};

}  // namespace plateau
