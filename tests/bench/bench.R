# Times plateau beside its peers, in one run, and prints ratios. Run it with ./dev bench, naming
# sections to run only those.
source("tests/bench/measure.R")

both_parts <- c("incidence=.", "latency=.")
cli <- "build/release/bin/plateau"

standard <- function() {
  for (rows in c(300, 1e4, 1e5, 1e6)) {
    data <- simulate_design(rows)
    path <- write_data(data)
    cox <- coxph_seconds(data)
    label <- sprintf("Cox mixture, %g rows", rows)
    large <- rows >= 1e5
    ours <- timer("fit", path, both_parts)
    report(label, ours[1], cox, "coxph.fit", if (large) 1 else NA)
    report("  one thread", timer("fit", path, both_parts, "threads=1")[1], cox, "coxph.fit")
    report("  without cure", timer("fit", path, "latency=.", "structure=none")[1], cox, "coxph.fit")
    if (large) report("  working memory", ours[2], 1, "input table", 3, "table")
    whole <- median_seconds(function() run(cli, "fit", path, "--incidence", ".", "--latency", "."))
    report("  command line, reading included", whole, cox, "coxph.fit")
  }
}

parametric <- function() {
  targets <- c(weibull = 1, loglogistic = 1, gompertz = 1, lognormal = 2, gamma = 10, gengamma = 10,
               piecewise = NA, spline = NA)
  for (rows in c(300, 1e6)) {
    data <- simulate_design(rows)
    path <- write_data(data)
    cox <- coxph_seconds(data)
    for (family in names(targets)) {
      ours <- timer("fit", path, both_parts, paste0("latency_model=", family))
      report(sprintf("%s mixture, %g rows", family, rows), ours[1], cox, "coxph.fit", if (rows == 1e6) targets[[family]] else NA)
      if (rows == 1e6 && family %in% c("weibull", "gengamma")) report("  working memory", ours[2], 1, "input table", 3, "table")
    }
  }
}

shapes <- function() {
  rows <- 1e5
  cases <- list("heavy ties" = simulate_design(rows, digits = 0),
                "short follow-up" = simulate_design(rows, follow_up = 1.5),
                "2% events" = simulate_design(rows, intercept = -3.9),
                "200 covariates, 20000 rows" = simulate_design(2e4, 200))
  for (name in names(cases)) {
    report(paste("Cox mixture,", name), timer("fit", write_data(cases[[name]]), both_parts)[1],
           coxph_seconds(cases[[name]]), "coxph.fit")
  }
  data <- cbind(simulate_design(rows), site = paste0("site", sample(50, rows, TRUE)))
  report("Cox mixture, a 50-level factor", timer("fit", write_data(data), both_parts)[1],
         coxph_seconds(data, model.matrix(~., data[-(1:2)])[, -1]), "coxph.fit")
}

reading <- function() {
  numbers <- simulate_design(1e6)
  mixed <- data.frame(round(numbers, 2), id = sprintf("P%07d", 1:1e6), arm = sample(c("Active", "Placebo"), 1e6, TRUE))
  cases <- list("15-digit numbers" = numbers, "short numbers and text" = mixed)
  for (name in names(cases)) {
    path <- write_data(cases[[name]])
    for (threads in unique(c(1, parallel::detectCores()))) {
      report(sprintf("CSV, %s, threads = %d", name, threads),
             timer("read", path, paste0("threads=", threads))[1],
             median_seconds(function() data.table::fread(path, nThread = threads)), "fread", 1.5)
    }
  }
}

predicting <- function() {
  path <- write_data(simulate_design(1e4))
  questions <- c("cure probability" = "quantity=cure", "survival at one time" = "times=2",
                 "survival at 10 times" = paste0("times=", toString(1:10 / 4)))
  for (name in names(questions)) {
    found <- timer("score", path, both_parts, "--", questions[[name]])
    report(paste("One patient,", name), found[1], found[2], "hard-wired", 5, "ns")
  }
  data <- simulate_design(1e6)
  path <- write_data(data)
  cox <- coxph_seconds(data)
  for (model in c("cox", "weibull")) {
    seconds <- function(...) timer("predict", path, both_parts, paste0("latency_model=", model), "--", ...)[1]
    report(paste("10^6 rows' survival at 10 times,", model), seconds(questions[[3]], "intervals=false"), cox, "coxph.fit", 0.5)
    report("  at one time, with intervals", seconds(questions[[2]]), cox, "coxph.fit")
  }
}

evaluating <- function() {
  ten_times <- paste0("times=", toString(1:10 / 2))
  for (rows in c(300, 1e4, 1e6)) {
    data <- simulate_design(rows)
    path <- write_data(data)
    cox <- coxph_seconds(data)
    for (model in c("cox", "weibull")) {
      ours <- timer("evaluate", path, both_parts, paste0("latency_model=", model), "--", ten_times)[1]
      report(sprintf("All metrics at 10 times, %s, %g rows", model, rows), ours, cox, "coxph.fit", if (rows == 1e6) 3 else NA)
    }
    report("  a report on the Cox mixture", timer("report", path, both_parts)[1], cox, "coxph.fit")
  }
}

languages <- function() {
  commands <- list(Fortran = "build/release/bin/plateau_timer_fortran",
                   Java = c("java", "-cp", "build/release/lib/plateau.jar:build/release/java/timer.jar", "Timer"),
                   "C#" = c(Sys.getenv("PLATEAU_DOTNET", "dotnet"), "build/release/csharp/timer/Timer.dll"))
  beside_c <- function(label, task, path, question, target, unit = "ms", names = base::names(commands)) {
    for (name in names) {
      in_c <- function() timer(if (task == "records") "predict" else task, path, both_parts, "--", question)[1]
      in_language <- function() timer(commands[[name]][-1], task, path, both_parts, "--", question, program = commands[[name]][1])
      # In turns, so that a busy moment falls on both alike.
      seconds <- apply(replicate(3, c(in_language(), in_c())), 1, median)
      report(paste0(name, ", ", label), seconds[1], seconds[2], "C", target, unit)
    }
  }
  for (rows in c(300, 1e5)) {
    path <- write_data(simulate_design(rows))
    target <- if (rows == 1e5) 1.1 else NA
    beside_c(sprintf("fit, %g rows", rows), "fit", path, NULL, target)
    beside_c(sprintf("survival with intervals, %g rows", rows), "predict", path, "times=2", target)
  }
  beside_c("all metrics, 1e+05 rows", "evaluate", path, "times=2", 1.1)
  beside_c("survival as records", "records", path, "times=2", NA, names = c("Java", "C#"))
  beside_c("one patient's cure probability", "score", write_data(simulate_design(1e4)), NULL, 5, "ns")
}

# A cure peer runs only if it is already installed. Otherwise its recorded time stands in.
peer_seconds <- function(package, recorded, task) {
  if (requireNamespace(package, quietly = TRUE)) return(list(median_seconds(task), package))
  list(recorded, paste(package, "(recorded)"))
}

cure_peers <- function() {
  path <- "../shared/reference/data/e1684.csv"
  if (!file.exists(path)) return(cat("Cure peers: skipped, since the e1684 data are absent.\n"))
  data <- read.csv(path)
  outcome <- c("time=FAILTIME", "event=FAILCENS")
  x <- as.matrix(data[c("TRT", "SEX", "AGE")])
  peer <- peer_seconds("intsurv", 0.016, function() intsurv::cox_cure.fit(x, x, data$FAILTIME, data$FAILCENS))
  ours <- timer("fit", path, both_parts, outcome)[1]
  report("Cox mixture, e1684", ours, peer[[1]], peer[[2]], 1 / 40)
  peer <- peer_seconds("intsurv", 0.92, function() intsurv::cox_cure.fit(x, x, data$FAILTIME, data$FAILCENS, bootstrap = 100))
  report("1,000 bootstrap fits of e1684 (peer: 10 x 100)", timer("fit", path, both_parts, outcome, "bootstrap=1000")[1], 10 * peer[[1]], peer[[2]], 1 / 100)
  report("A report with 500 replicates (peer: 100 fits)", timer("report", path, both_parts, outcome, "--", "bootstrap=500")[1], peer[[1]], peer[[2]], 1)
  peer <- peer_seconds("flexsurvcure", 0.308, function() {
    flexsurvcure::flexsurvcure(survival::Surv(FAILTIME, FAILCENS) ~ TRT + SEX + AGE, data = data,
                               anc = list(scale = ~ TRT + SEX + AGE), dist = "weibull")
  })
  ours <- timer("fit", path, both_parts, outcome, "latency_model=weibull")[1]
  report("Weibull mixture, e1684", ours, peer[[1]], peer[[2]], 1 / 500)

  data <- simulate_design(1e4)
  x <- as.matrix(data[-(1:2)])
  peer <- peer_seconds("intsurv", 0.349, function() intsurv::cox_cure.fit(x, x, data$time, data$event))
  report("Cox mixture, 10000 rows", timer("fit", write_data(data), both_parts)[1], peer[[1]], peer[[2]])
}

source("tests/bench/semiparametric.R")
source("tests/bench/learners.R")
source("tests/bench/clustered.R")
source("tests/bench/bayesian.R")

sections <- commandArgs(trailingOnly = TRUE)
if (length(sections) == 0) sections <- c("standard", "parametric", "shapes", "reading", "predicting", "evaluating", "languages", "cure_peers",
                                         "specialised_peers", "transformations", "growth", "selection", "small_learners", "large_learners", "clustered", "bayesian")
cat(sprintf("%-50s %15s %22s %8s  %s\n", "", "plateau", "against", "ratio", "target"))
for (section in sections) get(section)()
