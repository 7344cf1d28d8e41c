# Times plateau beside its peers, in one run, and prints ratios. Run it with ./dev bench, naming
# sections to run only those.
source("tests/bench/measure.R")

HEADLINE <- list("Cox mixture" = both_parts, "Weibull mixture" = c(both_parts, "latency_model=weibull"))

standard <- function() {
  for (rows in c(300, 1e4, 1e5, 1e6)) {
    data <- simulate_design(rows)
    path <- write_data(data)
    cox <- coxph_seconds(data)
    for (name in names(HEADLINE)) {
      seconds <- function(...) timer("fit", path, HEADLINE[[name]], ..., budget = if (rows == 1e6) 3 else 1)[1]
      report(sprintf("%s, %g rows", name, rows), seconds(), cox, "coxph.fit", if (rows == 1e6) 0.5 else NA)
      report("  one thread", seconds("threads=1"), cox, "coxph.fit")
    }
  }
}

ten_million <- function() {
  paths <- sapply(c(1e6, 1e7), function(rows) write_data(simulate_design(rows), rows))
  for (name in names(HEADLINE)) {
    found <- sapply(paths, function(path) timer("fit", path, HEADLINE[[name]], budget = 12))
    report(paste0(name, ", 1e+07 rows"), found[1, 2], found[1, 1], "1e+06 rows", 13)
    report("  working memory, in tables of 1e+06 rows", 10 * found[2, 2], found[2, 1], "1e+06 rows", 13, "table")
  }
  unlink(paths)
}

# The least time that this machine could take over a fit's passes through 10^6 rows. Its rates are
# those of R's BLAS, on all cores, for a large matrix product and for streaming a matrix once.
hardware <- function() {
  options(matprod = "blas")
  square <- matrix(runif(2000^2), 2000)
  flops <- 2 * 2000^3 / median_seconds(function() square %*% square)
  tall <- matrix(runif(4e7), 4e3)
  bytes <- 8 * length(tall) / median_seconds(function() crossprod(tall, tall[, 1]))
  cat(sprintf("This machine: %.0f GFLOP/s and %.0f GB/s.\n", flops / 1e9, bytes / 1e9))
  data <- simulate_design(1e6)
  path <- write_data(data)
  for (name in names(HEADLINE)) {
    result <- function(table) read.csv(text = run(cli, "fit", path, as_flags(HEADLINE[[name]]), "--table", table, "--format", "csv"))
    passes <- result("statistics")$iterations + 1
    width <- nrow(result("coefficients"))
    ours <- timer("fit", path, HEADLINE[[name]], budget = 3)[1]
    # For each row: the information's triangle, the predictors and the score, and 25 operations for each of four exp or log.
    report(sprintf("%s, %d passes: arithmetic", name, passes), ours, passes * 1e6 * (width * (width + 5) + 100) / flops, "least")
    # The table is read and written once to lay it out, then read by each pass.
    report("  memory traffic", ours, (2 + passes) * 8 * prod(dim(data)) / bytes, "least")
  }
}

refusals <- function() {
  for (line in strsplit(run("tests/cli/limits.sh", cli), ": ")) report(paste("Refusing too many:", line[1]), as.numeric(line[2]), 1, "allowed", 1)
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

one_patient <- function() {
  path <- write_data(simulate_design(1e4))
  questions <- c("cure probability" = "quantity=cure", "survival at one time" = "times=2",
                 "survival at 10 times" = paste0("times=", toString(1:10 / 4)))
  for (name in names(questions)) {
    found <- timer("hard_wired", path, both_parts, "--", questions[[name]])
    report(paste("One patient,", name), found[1], found[2], "hard-wired", 5, "ns")
  }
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
  report("Cox mixture, e1684", ours, peer[[1]], peer[[2]], 1 / 50)
  Surv <- survival::Surv
  peer <- peer_seconds("penPHcure", 0.013, function() {
    penPHcure::penPHcure(Surv(0 * FAILTIME, FAILTIME, FAILCENS) ~ TRT + SEX + AGE, ~ TRT + SEX + AGE, data, ties = "breslow", print.details = FALSE)
  })
  report("  the same", ours, peer[[1]], peer[[2]], 1 / 50)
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
  report("Cox mixture, 10000 rows", timer("fit", write_data(data), both_parts)[1], peer[[1]], peer[[2]], 1 / 50)
}

arguments <- commandArgs(trailingOnly = TRUE)
is_setting <- grepl("=", arguments)
SETTINGS <- setNames(as.list(sub(".*=", "", arguments[is_setting])), sub("=.*", "", arguments[is_setting]))
for (file in c("matrix", "semiparametric", "learners", "clustered", "bayesian")) source(sprintf("tests/bench/%s.R", file))

sections <- arguments[!is_setting]
if (length(sections) == 0) sections <- c("standard", "cure_peers", "ten_million", "hardware", "reading", "one_patient", "refusals", "specialised_peers",
                                         "selection", "small_learners", "large_learners", "clustered", "bayesian", "interfaces", "shapes")
cat(sprintf("%-50s %15s %22s %8s  %s\n", "", "plateau", "against", "ratio", "target"))
for (section in sections) get(section)()
