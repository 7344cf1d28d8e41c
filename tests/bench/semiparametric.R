# The sections of bench.R on the semiparametric and nonparametric models.

# Each reference case beside the time that the case records for its peer.
specialised_peers <- function() {
  folder <- "../shared/reference"
  if (!dir.exists(folder)) return(cat("Specialised peers: skipped, since the reference cases are absent.\n"))
  beside <- function(case, options, task = "fit", speedup = 50) {
    text <- paste(readLines(file.path(folder, "cases", paste0(case, ".json")), warn = FALSE), collapse = "")
    field <- function(name) trimws(sub(sprintf('.*"%s": *"?([^",]*).*', name), "\\1", text))
    theirs <- as.numeric(field("peer_cpu_seconds"))
    ours <- timer(task, file.path(folder, "data", field("data")), options)[1]
    report(case, ours, theirs, "(recorded)", if (theirs >= 0.1) 1 / speedup else 1)
  }
  status <- "event=status"
  rows <- c(status, "id=id", "entry=tstart", "time=tstop")
  rossi <- c(rows, "incidence_row=mean", in_both("."))
  lambdas <- function(penalty, incidence, latency) paste0(c("penalty=", "incidence_lambda=", "latency_lambda="), c(penalty, incidence, latency))
  beside("penphcure_rossi_breslow", rossi)
  beside("penphcure_rossi_efron", c(rossi, "ties=efron"))
  beside("penphcure_rossi_small", c(rossi, "incidence=fin+age+prio", "latency=fin+prio+emp"))
  beside("penphcure_rossi_lasso", c(rossi, lambdas("lasso", 0.008, 0.03)))
  beside("penphcure_rossi_scad", c(rossi, lambdas("scad", 0.09, 0.05)))
  simulated <- c(rows, "incidence_row=last", "incidence=x1+x2+x3+x4+x5+x6", "latency=z1+z2+z3+z4+x1+x2")
  beside("penphcure_sim_unpenalised", simulated)
  beside("penphcure_sim_lasso", c(simulated, lambdas("lasso", 0.03, 0.06)))
  beside("penphcure_sim_scad", c(simulated, lambdas("scad", 0.05, 0.08)))

  intervals <- c("time=left", "time_upper=right", "latency_model=monotone_spline", in_both("."))
  beside("gorcure_hemophilia_r0", c(intervals, "knots=1,16,26,49,57"))
  for (rate in 0:1) beside(paste0("gorcure_sim_r", rate), c(intervals, "knots=0.106,0.9729,2.04565,3.997775,10.8644", paste0("odds_rate=", rate)))
  beside("rank_aft_sim", c(status, in_both("."), "latency_model=aft_rank"))
  beside("kmcure_sim", c(status, in_both("."), "latency_model=aft_kernel"))
  beside("presmoothing_ecog1684", c(status, in_both("."), "method=two_step", "bandwidth=0.8"))
  auxiliary <- c(status, "incidence=x1", "latency=x1+x2", "external=examples/registry.csv")
  beside("cureauxsp_heterogeneous", auxiliary)
  beside("cureauxsp_homogeneous", c(auxiliary, "trust_external=true"))

  kernel <- c(status, "incidence_model=kernel", "incidence=x", "bandwidth_at=-1,0,1")
  rules <- c(cure = "cure", latency = "latency", cv = "cross_validation")
  for (name in names(rules)) beside(paste0("npcure_bandwidth_", name), c(kernel, paste0("bandwidth_rule=", rules[[name]])), speedup = 10)
  for (case in c("npcure_cure_interval", "npcure_fixed_sim")) beside(case, c(kernel, "bandwidth=0.8"), speedup = 10)
  beside("npcure_covariate_test_bmt", c("--", status, "variables=age", "bootstrap=4999"), "covariate_test", 10)
  beside("npcure_covariate_test_sim", c("--", status, "variables=x", "bootstrap=4999"), "covariate_test", 10)
}

# Our whole default path, beside only four points of intsurv's. Its default 100 take over nine minutes.
selection <- function() {
  data <- cbind(simulate_design(500), noise = matrix(rnorm(500 * 1990), 500))
  ours <- timer("fit", write_data(data), both_parts, "penalty=lasso")[1]
  if (!requireNamespace("intsurv", quietly = TRUE)) return(cat(sprintf("Lasso path: %.3g s. intsurv is not installed.\n", ours)))
  x <- as.matrix(data[-(1:2)])
  report("Lasso path, 500 rows, 2,000 columns in each part", ours,
         system.time(intsurv::cox_cure_net.fit(x, x, data$time, data$event, surv_nlambda = 2, cure_nlambda = 2,
                                               surv_lambda_min_ratio = 0.3, cure_lambda_min_ratio = 0.3))[["elapsed"]], "intsurv", 0.5)
}
