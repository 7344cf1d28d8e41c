// The report's sections on the patients and their follow-up.
#include "evaluation/description.hpp"
#include "report/plots.hpp"
#include "report/report_sections.hpp"

namespace plateau {

void HtmlReport::patients() {
  page_.heading("Patients");
  if (!analysis_->cases().unit.empty() &&
      (analysis_->cases().subject.empty() || analysis_->options.has(kCluster)))
    page_.paragraph(
        "The curves and tests of this section, and of those on follow-up and fit, take the rows "
        "as independent.");
  attempt([&] {
    const Table cohort = table("cohort_table");
    if (cohort.row_count() > 0) page_.table(cohort, 2);
  });
  attempt([&] {
    page_.figure(draw_kaplan_meier(kaplan_meier_at(*analysis_, {}), *analysis_),
                 "The share still free of the event. A long level tail suggests that some "
                 "patients are cured.");
    page_.table(shown(with_intervals(kaplan_meier_at(*analysis_, analysis_->times())),
                      {{"group", "Group"},
                       {"time", "Time"},
                       {"at_risk", "At risk"},
                       {"interval", "Event-free " + coverage()},
                       {"note", "Note"}}));
    if (analysis_->groups().size() > 1)
      page_.paragraph(concat("Log-rank test of a difference between the groups: p ",
                             relation(table("log_rank").first_number("p")), "."));
  });
}

void HtmlReport::follow_up() {
  page_.heading("Is follow-up long enough for a cure model?");
  if (analysis_->study().is_relative()) {
    page_.paragraph(
        "These checks look for a level tail in observed survival, which a cohort that also dies "
        "of other causes does not have. They are left out.");
    return;
  }
  attempt([&] {
    page_.table(shown(table("follow_up"), {{"group", "Group"},
                                           {"n", "Patients"},
                                           {"events", "Events"},
                                           {"median_follow_up", "Median follow-up"},
                                           {"last_event", "Last event"},
                                           {"on_plateau", "Followed beyond it"},
                                           {"plateau", "Plateau"},
                                           {"maller_zhou_p", "Maller-Zhou p"}}));
    page_.paragraph(
        "A Maller-Zhou p below 0.05 is evidence that follow-up is long enough. One late event "
        "can undo it, so read it beside the curve.");
  });
  attempt([&] {
    const Table checks = table("receus");
    page_.table(shown(checks, {{"group", "Group"},
                               {"latency_model", "Best family"},
                               {"p_no_cure", "p for no cure"},
                               {"cure", "Cure fraction"},
                               {"ratio", "Ratio"},
                               {"supported", "Supported"},
                               {"note", "Why not"}}));
    page_.paragraph(
        "RECeUS supports a cure model if one fits best, with a cure fraction above 0.025, and "
        "the survival of the uncured at the end of follow-up is under 0.05 of everyone's.");
    const Buffer<double>& supported = checks.at("supported", "the report").numbers;
    if (const auto doubts = std::ranges::count(supported, 0.0);
        doubts > 0 && analysis_->model().has_cure()) {
      warnings_.push_back(concat(
          "The RECeUS check does not support a cure model",
          supported.size() > 1 ? concat(" in ", doubts, " of the ", supported.size(), " groups")
                               : "",
          ". See the section on follow-up."));
    }
  });
}

}  // namespace plateau
