# Data and timing helpers for bench.R.

# The standard design: 10 covariates in both parts, about half the rows censored, no ties.
# The other arguments bend it into shapes that the library was not tuned to.
simulate_design <- function(rows, covariates = 10, follow_up = 8, intercept = 0.45, digits = NA) {
  set.seed(rows + covariates)
  x <- matrix(rnorm(rows * covariates), rows, dimnames = list(NULL, paste0("x", 1:covariates)))
  scale <- sqrt(10 / covariates)
  uncured <- runif(rows) < plogis(intercept + x %*% rep_len(c(0.4, -0.3, 0.2, 0, -0.1), covariates) * scale)
  ratio <- exp(x %*% rep_len(c(-0.2, 0.3, 0, 0.1), covariates) * scale)
  onset <- ifelse(uncured, (rexp(rows) / ratio)^(1 / 1.3), Inf)
  last_seen <- runif(rows, 0, follow_up)
  time <- c(pmin(onset, last_seen))
  if (!is.na(digits)) time <- ceiling(time * 10^digits) / 10^digits
  data.frame(time, event = as.integer(onset <= last_seen), x)
}

write_data <- function(data) {
  path <- file.path(tempdir(), "data.csv")
  data.table::fwrite(data, path)
  path
}

median_seconds <- function(task) {
  seconds <- numeric()
  while (length(seconds) < 3 || sum(seconds) < 1) {
    start <- Sys.time()
    task()
    seconds <- c(seconds, as.numeric(Sys.time() - start, units = "secs"))
  }
  median(seconds)
}

# The yardstick: a plain Cox fit with Breslow ties and no residuals.
coxph_seconds <- function(data, x = as.matrix(data[-(1:2)])) {
  force(x)
  y <- survival::Surv(data$time, data$event)
  median_seconds(function() {
    survival::coxph.fit(x, y, strata = NULL, offset = NULL, init = NULL,
                        control = survival::coxph.control(), weights = NULL, method = "breslow",
                        rownames = NULL, resid = FALSE)
  })
}

run <- function(program, ...) {
  output <- system2(program, shQuote(c(...)), stdout = TRUE)
  if (!is.null(attr(output, "status"))) stop(program, " failed")
  output
}

# The two figures that a timer program prints.
timer <- function(..., program = "build/release/bin/plateau_timer") {
  scan(text = run(program, ...), quiet = TRUE)
}

report <- function(label, ours, theirs, against, target = NA, unit = "ms") {
  factor <- c(ms = 1e3, ns = 1e9, table = 1)[[unit]]
  ratio <- ours / theirs
  verdict <- if (is.na(target)) "" else sprintf("%s %.3g", if (ratio <= target) "<=" else "MISSES", target)
  cat(sprintf("%-50s %9.4g %-5s %9.4g %-12s %8.3g  %s\n", label, ours * factor, unit,
              theirs * factor, against, ratio, verdict))
}
