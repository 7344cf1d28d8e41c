// Starting values for a step-baseline fit of right-censored rows.
#pragma once

#include "estimators/step_baseline/likelihood.hpp"

namespace plateau {

/// No covariate effects, and `cure` as the cure fraction.
std::vector<double> blank_coefficients(const StepForm& form, const Encoding& encoding, double cure);

/// The same, with a baseline that matches the part of the Kaplan-Meier curve above `plateau`.
FitPoint start_from_kaplan_meier(const StepForm& form, const RiskTable& risk,
                                 const Encoding& encoding, double plateau);

/// For large data: the fit to a thinned sample, which leaves only a few passes over all the rows.
/// Nothing if the data are too few for that, or if the thinned fit has no clear maximum.
std::optional<FitPoint> start_from_thinned_fit(const StepForm& form, const DesignMatrix& design,
                                               const OrderedOutcomes& rows, const RiskTable& risk,
                                               const Encoding& encoding,
                                               const Unpenalised& steering, Job& job);

/// Climbs the likelihood of a thinned sample far enough to serve as a start. False if it fails to.
bool climb_roughly(BaselineLikelihood& likelihood, FitPoint start, const Unpenalised& steering,
                   Job& job);

}  // namespace plateau
