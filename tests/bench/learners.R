# The learners' sections of bench.R.

# Scenarios A and C of docs/learners.md.
simulate_scenario <- function(name, rows, features = c(A = 2, C = 10)[[name]]) {
  set.seed(rows + features)
  z <- matrix(rnorm(rows * features), rows, dimnames = list(NULL, paste0("z", 1:features)))
  x <- if (name == "A") matrix(rnorm(2 * rows), rows) else z[, c(1, 4)]
  log_odds <- if (name == "A") 1 + 10 * z[, 1]^2 - 5 * z[, 2]^2 else
    0.3 + 1.5 * z[, 1] * z[, 2] + 1.5 * sin(1.5 * z[, 3]) + z[, 4]^2 - 1 + 2 * z[, 5] * (z[, 3] > 0)
  onset <- ifelse(runif(rows) < plogis(log_odds), rexp(rows, 0.5 * exp(0.5 * x[, 1] + x[, 2])), Inf)
  last_seen <- runif(rows, 0, 30)
  data.frame(time = pmin(onset, last_seen), event = as.integer(onset <= last_seen), z, x1 = x[, 1], x2 = x[, 2])
}

formula_of <- function(data) paste0("incidence=", paste(grep("^z", names(data), value = TRUE), collapse = "+"))

# The R prototypes' recorded CPU seconds, tuning included.
small_learners <- function() {
  recorded <- list(A = c(spline = 0.04, tree = 0.18, forest = 1, svm = 0.69, boosting = 0.32, network = 0.5),
                   C = c(spline = 0.14, forest = 2.79, svm = 2.08, boosting = 0.53, network = 1.23))
  for (name in names(recorded)) {
    data <- simulate_scenario(name, 600)
    path <- write_data(data)
    for (learner in names(recorded[[name]])) {
      options <- c(formula_of(data), "latency=x1+x2", paste0("incidence_model=", learner))
      report(sprintf("%s, scenario %s, one thread", learner, name), timer("fit", path, options, "threads=1")[1],
             recorded[[name]][[learner]], "recorded", if (learner %in% c("boosting", "network")) 1 / 2 else 1 / 5)
    }
  }
}

large_learners <- function() {
  data <- simulate_scenario("C", 1e5, 20)
  path <- write_data(data)
  cox <- coxph_seconds(data, as.matrix(data[grep("^z", names(data))]))
  gigabyte <- 2^30 / (8 * prod(dim(data)))
  learners <- c(paste0("incidence_model=", c("spline", "tree", "forest", "svm", "boosting", "network")),
                paste0("latency_model=", c("network", "disentangled")))
  for (learner in learners) {
    ours <- timer("fit", path, formula_of(data), learner, if (startsWith(learner, "incidence")) "latency=x1+x2")
    report(paste0(learner, ", 1e5 rows"), ours[1], cox, "coxph.fit", 400)
    report("  working memory", ours[2], 1, "input table", gigabyte, "table")
  }
}
