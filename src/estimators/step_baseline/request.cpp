#include "estimators/step_baseline/request.hpp"

#include "estimators/named_values.hpp"
#include "model/step_latency.hpp"
#include "numerics/newton.hpp"

namespace plateau {
namespace {

// Of the two predictors, the baseline absorbs the centre of one. The model depends on where the
// other's covariates are zero.
void add_second_predictor(Transformation transformation, OptionReader& options,
                          std::vector<DesignSpec>& designs) {
  designs.push_back({"log_hazard", designs.back().formula, true});
  read_ancillary(options.text(kAncillary), std::span(designs).last(1),
                 kTransformationNames[static_cast<std::size_t>(transformation)]);
  designs[designs.size() - (transformation == Transformation::ph_po ? 2 : 1)].keeps_origin = true;
}

std::string name_of_form(const StepForm& form) {
  if (form.transformation != Transformation::cox)
    return concat("latency_model ",
                  kTransformationNames[static_cast<std::size_t>(form.transformation)],
                  form.has_cure() ? "" : " without cure");
  constexpr std::array kByStructure{"the Cox mixture cure model", "the Cox promotion-time model",
                                    "the Cox model without cure"};
  return kByStructure[static_cast<std::size_t>(form.structure)];
}

}  // namespace

StepRequest::StepRequest(Transformation transformation, OptionReader& options, const Refit& refit)
    : spec(read_common_options(options, model, refit)),
      form{model.structure, model.link, transformation},
      start(options.text(kStart)),
      max_iterations(static_cast<int>(options.number(kMaxIterations))),
      name(name_of_form(form)) {
  refuse_what_needs_a_distribution(model, options);
  spec.designs.back().baseline_is_intercept = true;
  if (has_second_predictor(transformation))
    add_second_predictor(transformation, options, spec.designs);
  if (model.has_cure()) tail = options.choice<Tail>(kTail);

  // What follows rests on the hazard being the baseline's times a ratio.
  if (transformation != Transformation::cox || model.structure == Structure::nonmixture) {
    if (tail >= Tail::exponential)
      fail(Fault::option, "Option tail cannot be ", options.text(kTail), " with ", name, ".");
    return;
  }
  if (tail == Tail::last_event) {
    name += " with tail last_event";
    return;
  }
  efron = options.text(kTies) == "efron";
  spec.outcomes.entry = options.text(kEntry);
  if (model.has_cure() && !spec.outcomes.entry.empty() && !spec.outcomes.id.empty())
    incidence_row = options.choice<IncidenceRow>(kIncidenceRow);
  has_strata = options.is_set(kStrata);
  if (has_strata) {
    std::string column(options.text(kStrata));
    std::erase(column, '`');
    spec.designs.push_back({.name = std::string(kStrataDesign),
                            .formula = concat("factor(`", column, "`)"),
                            .as_features = true});
  }
}

}  // namespace plateau
