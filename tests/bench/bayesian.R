# The section of bench.R on Bayesian models.

# One run of the command line: its seconds, and the table of the posterior.
sampled <- function(path, ...) {
  seconds <- system.time(lines <- run(cli, "fit", path, "--method", "mcmc", "--table", "posterior", "--format", "csv", ...))[["elapsed"]]
  list(seconds = seconds, table = read.csv(text = lines))
}

# A square grid of regions, with ten patients in each and a smooth effect on their times.
write_map <- function(side) {
  data <- simulate_design(10 * side^2, 2)
  cell <- expand.grid(row = 1:side, column = 1:side)
  data$region <- rep(1:side^2, 10)
  data$time <- data$time * exp(0.3 * sin(cell$row / 3) * cos(cell$column / 4))[data$region]
  pairs <- rbind(cbind(which(cell$row < side), which(cell$row > 1)), cbind(which(cell$column < side), which(cell$column > 1)))
  borders <- file.path(tempdir(), "borders.csv")
  data.table::fwrite(data.frame(region = c(pairs), neighbour = c(pairs[, 2:1])), borders)
  c(write_data(data), "--incidence", "x1+x2", "--latency", "x1+x2", "--cluster", "region", "--neighbours", borders)
}

bayesian <- function() {
  folder <- "../shared/reference/data"
  if (dir.exists(folder)) {
    report("Laplace P-spline, ecog1684", timer("fit", file.path(folder, "ecog1684_lps.csv"), both_parts, "event=status", "method=laplace")[1], 0.255, "recorded", 1 / 20)
    ours <- sampled(file.path(folder, "sim_kernel.csv"), "--event", "status", "--incidence", "x+binary", "--latency", "x+binary")
    report("Sampled P-spline, each effective draw", ours$seconds / min(ours$table$ess_bulk[1:5]), 2 * 17.25 / 1744, "recorded", 1 / 50)
  }
  for (rows in c(300, 1e4, 1e6)) {
    data <- simulate_design(rows)
    path <- write_data(data)
    cox <- coxph_seconds(data)
    report(sprintf("Laplace P-spline, %g rows", rows), timer("fit", path, both_parts, "method=laplace")[1], cox, "coxph.fit")
    for (model in if (rows < 1e6) c("pspline", "weibull", "monotone_spline", if (rows == 300) "aft_dirichlet")) {
      ours <- sampled(path, "--incidence", ".", "--latency", ".", "--latency-model", model, "--chain-length", "1000")
      report(sprintf("  sampled %s, least size %.0f", model, min(ours$table$ess_bulk)), ours$seconds, cox, "coxph.fit")
    }
  }
  small <- sampled(write_map(17), "--chain-length", "1000")
  large <- sampled(write_map(55), "--chain-length", "1000")
  report(sprintf("3,025 regions, least size %.0f", min(large$table$ess_bulk)), large$seconds, small$seconds, "289 regions")
}
