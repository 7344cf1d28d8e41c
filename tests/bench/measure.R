# Data and timing helpers for bench.R.

cli <- "build/release/bin/plateau"
TIMERS <- list(C = "build/release/bin/plateau_timer", Fortran = "build/release/bin/plateau_timer_fortran",
               Java = c("java", "-cp", "build/release/lib/plateau.jar:build/release/java/timer.jar", "Timer"),
               "C#" = c(Sys.getenv("PLATEAU_DOTNET", "dotnet"), "build/release/csharp/timer/Timer.dll"))

in_both <- function(formula) paste0(c("incidence=", "latency="), formula)
both_parts <- in_both(".")

# The standard design: 10 covariates in both parts, about half the rows censored, no ties.
# The other arguments bend it into shapes that the library was not tuned to.
simulate_design <- function(rows, covariates = 10, follow_up = 8, intercept = 0.45, per_unit = NA) {
  set.seed(rows + covariates)
  x <- matrix(rnorm(rows * covariates), rows, dimnames = list(NULL, paste0("x", 1:covariates)))
  scale <- sqrt(10 / covariates)
  uncured <- runif(rows) < plogis(intercept + x %*% rep_len(c(0.4, -0.3, 0.2, 0, -0.1), covariates) * scale)
  ratio <- exp(x %*% rep_len(c(-0.2, 0.3, 0, 0.1), covariates) * scale)
  onset <- ifelse(uncured, (rexp(rows) / ratio)^(1 / 1.3), Inf)
  last_seen <- runif(rows, 0, follow_up)
  time <- c(pmin(onset, last_seen))
  if (!is.na(per_unit)) time <- ceiling(time * per_unit) / per_unit
  data.frame(time, event = as.integer(onset <= last_seen), x)
}

write_data <- function(data, name = "data") {
  path <- file.path(tempdir(), paste0(name, ".csv"))
  data.table::fwrite(data, path)
  path
}

median_seconds <- function(task) {
  seconds <- numeric()
  while (sum(seconds) < 1 || (length(seconds) < 3 && sum(seconds) < 5)) {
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

run <- function(..., patience = 0) {
  words <- c(...)
  output <- suppressWarnings(system2(words[1], shQuote(words[-1]), stdout = TRUE, timeout = patience))
  status <- attr(output, "status")
  if (!is.null(status)) stop(if (status == 124) "too slow" else paste(words[1], "failed"))
  output
}

# The figures that a timer program prints.
timer <- function(..., interface = "C", budget = 1, patience = 0) {
  scan(text = run(TIMERS[[interface]], budget, ..., patience = patience), quiet = TRUE)
}

report <- function(label, ours, theirs, against, target = NA, unit = "ms") {
  factor <- c(ms = 1e3, ns = 1e9, table = 1)[[unit]]
  ratio <- ours / theirs
  verdict <- if (is.na(target)) "" else sprintf("%s %.3g", if (ratio <= target) "<=" else "MISSES", target)
  cat(sprintf("%-50s %9.4g %-5s %9.4g %-12s %8.3g  %s\n", label, ours * factor, unit,
              theirs * factor, against, ratio, verdict))
}
