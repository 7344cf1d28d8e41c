# What the matrix times: every feature, and the shapes of data that each meets.

# Each shape makes the outcomes and covariates for a number of rows, up to its own limit.
shape <- function(make, rows = c(300, 1e4, 1e6)) list(make = make, rows = rows)
SHAPES <- list(
  standard = shape(simulate_design),
  ties = shape(function(rows) simulate_design(rows, per_unit = 4)),
  short = shape(function(rows) simulate_design(rows, follow_up = 1.5)),
  rare = shape(function(rows) simulate_design(rows, intercept = -3.9)),
  factor = shape(function(rows) cbind(simulate_design(rows), x11 = paste0("site", sample(50, rows, TRUE)))),
  # 300 rows cannot carry 400 coefficients, and coxph.fit takes minutes over 10^6 such rows.
  wide = shape(function(rows) simulate_design(rows, 200), rows = 1e4))

# Changes to the data that some features need.
in_intervals <- function(data) transform(data, time = time * ifelse(event == 1, runif(time), 1), upper = ifelse(event == 1, time, NA))
with_late_entry <- function(data) transform(data, start = ifelse(runif(time) < 0.3, time * runif(time), 0))
with_strata <- function(data) transform(data, site = sample(5, nrow(data), TRUE))
with_background <- function(data) transform(data, rate = runif(time, 0, 0.02))
in_clusters <- function(data) {
  centre <- sample(max(30, nrow(data) / 100, 3 * ncol(model.matrix(~., data))), nrow(data), TRUE)
  transform(data, centre = centre, time = time * exp(rnorm(max(centre), sd = 0.3))[centre])
}
# Each row as two, cut at a random time, with one covariate that changes there.
in_spells <- function(data) {
  early <- transform(data, id = seq_along(time), start = 0, time = time * runif(time), event = 0)
  rbind(early, transform(data, id = seq_along(time), start = early$time, x1 = x1 + rnorm(time)))
}

external_rates <- function() {
  path <- file.path(tempdir(), "external.csv")
  writeLines(c("subgroup,time,survival", "x1 < 0,1,0.68", "x1 >= 0,1,0.64"), path)
  paste0("external=", path)
}

# A fit has every covariate in both parts unless its options say otherwise. `asking` are the options
# of a task that uses the fitted model. `most` spares 10^6 rows a method that would take minutes.
feature <- function(..., task = "fit", asking = NULL, most = 1e6, change = identity) {
  list(fitting = c(...), task = task, asking = asking, most = most, change = change)
}
on_model <- function(task, ..., latency = "cox", most = 1e6) {
  feature(paste0("latency_model=", latency), task = task, asking = c(...), most = most)
}
each_of <- function(option, values, ...) {
  setNames(lapply(paste0(option, "=", values), function(setting) feature(setting, ...)), values)
}
no_cure <- c("structure=none", "incidence=")
promotion <- c("structure=nonmixture", "link=cloglog")
ten_times <- paste0("times=", toString(1:10 / 8))

FEATURES <- c(
  list(read = feature(task = "read"), cox = feature(), cox_no_cure = feature(no_cure),
       efron = feature("ties=efron"), weibull_tail = feature("tail=weibull"),
       strata = feature("strata=site", change = with_strata),
       cox_entry = feature("entry=start", change = with_late_entry),
       start_stop = feature("id=id", "entry=start", change = in_spells),
       promotion = feature(promotion, "latency="), ph_ph = feature(promotion)),
  each_of("latency_model", c("proportional_odds", "gamma_frailty", "ph_po"), no_cure),
  each_of("latency_model", c("weibull", "lognormal", "loglogistic", "gompertz", "gamma", "gengamma", "genf", "gmw", "ewe",
                             "piecewise", "spline")),
  list(latent_spline = feature("latency_model=latent_spline", most = 1e4),
       nonmixture = feature("latency_model=weibull", "structure=nonmixture"),
       relative = feature("latency_model=weibull", "expected_hazard=rate", change = with_background),
       intervals = feature("latency_model=weibull", "time_upper=upper", change = in_intervals),
       monotone_spline = feature("latency_model=monotone_spline", "time_upper=upper", change = in_intervals),
       profile = feature("latency_model=weibull", "profile=true", most = 1e4),
       compare = feature(task = "compare"),
       bootstrap = feature("bootstrap=100", most = 1e4),
       kernel = feature("incidence_model=kernel", "incidence=x1", "latency="),
       external = feature(external_rates(), most = 1e4),
       aft_rank = feature("latency_model=aft_rank"), aft_kernel = feature("latency_model=aft_kernel", most = 1e4),
       two_step = feature("method=two_step"), presmoothing = feature("method=presmoothing", most = 1e4),
       firth = feature("penalty=firth")),
  each_of("penalty", c("lasso", "scad"), most = 1e4),
  setNames(each_of("incidence_model", c("spline", "tree", "forest", "boosting", "svm", "network"), most = 1e4),
           paste0("learnt_", c("spline", "tree", "forest", "boosting", "svm", "network"))),
  each_of("latency_model", c("network", "disentangled"), "latency=", most = 1e4),
  list(sandwich = feature("cluster=centre", change = in_clusters),
       exchangeable = feature("cluster=centre", "correlation=exchangeable", change = in_clusters),
       random_effects = feature("cluster=centre", "latency_model=weibull_ph", "random_effects=correlated", change = in_clusters, most = 1e4),
       laplace = feature("method=laplace"),
       mcmc = feature("method=mcmc", "chain_length=250", most = 1e4),
       cure = on_model("predict"), survival = on_model("predict", "times=1"),
       curves = on_model("predict", ten_times, "intervals=false"),
       weibull_curves = on_model("predict", ten_times, "intervals=false", latency = "weibull"),
       rmst = on_model("predict", "quantity=rmst", "times=1"),
       weibull_rmst = on_model("predict", "quantity=rmst", "times=1", latency = "weibull"),
       median = on_model("predict", "quantity=uncured_quantile"),
       time_to_cure = on_model("predict", "quantity=time_to_cure", latency = "weibull"),
       cohort = on_model("predict", ten_times, "average=true"),
       score = on_model("score", "times=1"), simulate = on_model("simulate"),
       save = on_model("save"), load = on_model("load"),
       evaluate = on_model("evaluate", ten_times),
       cross_validate = on_model("evaluate", ten_times, "folds=10"),
       partial_dependence = on_model("partial_dependence", "variables=x1"), report = on_model("report")),
  sapply(c("kaplan_meier", "follow_up", "receus", "cohort_table", "screening", "effects_table", "calibration", "roc",
           "residuals", "proportional_hazards", "importance", "nomogram"), on_model, simplify = FALSE))
