# Times features by interface, size and shape, and ranks the gaps. Arguments such as
# features=cox,weibull rows=1e4 shapes=ties interfaces=C,Java choose another slice; all means all.
source("tests/bench/features.R")

PATIENCE <- as.numeric(c(SETTINGS$patience, 60)[1])  # seconds, after which a cell is given up
BUDGET <- 0.1   # seconds for which a cell's task is repeated

as_flags <- function(settings) {
  names <- sub("=.*", "", settings)
  values <- sub("[^=]*=", "", settings)
  given <- !duplicated(names, fromLast = TRUE) & values != ""
  c(rbind(sprintf("--%s", chartr("_", "-", names)), values)[, given])
}

# The whole process, with its start, its reading and its printing.
command_line_seconds <- function(task, path, fitting, asking) {
  if (task %in% c("read", "score", "save")) return(NA)  # no command does only that
  model <- file.path(tempdir(), "model.json")
  words <- switch(task, fit = , compare = c(task, path, as_flags(fitting)), load = c("show", model),
                  predict = , simulate = , evaluate = c(task, model, path, "--format", "csv"), report = c(task, model, path),
                  c("analyse", task, path, "--model", model, "--format", "csv"))
  if (model %in% words) run(cli, "fit", path, as_flags(fitting), "--save", model)
  as.numeric(run("tests/bench/time_command.sh", BUDGET, cli, words, as_flags(asking), patience = PATIENCE))
}

# Seconds, NA where the feature does not apply, or Inf if it took too long.
time_cell <- function(feature, interface, path, covariates) {
  if (feature$task == "score") covariates <- covariates[1:10]  # the timers pass numbers only
  fitting <- if (feature$task != "read") c(in_both(paste(covariates, collapse = "+")), feature$fitting)
  tryCatch(if (interface == "CLI") command_line_seconds(feature$task, path, fitting, feature$asking) else
    timer(feature$task, path, fitting, "--", feature$asking, interface = interface, budget = BUDGET, patience = PATIENCE)[1],
    error = function(failure) if (conditionMessage(failure) == "too slow") Inf else NA)
}

time_data_set <- function(shape, rows, features, interfaces) {
  data <- SHAPES[[shape]]$make(rows)
  cox <- coxph_seconds(data, model.matrix(~., data[-(1:2)])[, -1])
  plain <- write_data(data, "plain")
  cat(sprintf("\n%s, %g rows, where coxph.fit takes %.3g ms. Milliseconds through %s:\n", shape, rows, 1e3 * cox, toString(interfaces)))
  do.call(rbind, lapply(features, function(name) {
    feature <- FEATURES[[name]]
    if (rows > feature$most) return(NULL)
    set.seed(1)
    path <- if (identical(feature$change, identity)) plain else write_data(feature$change(data))
    seconds <- sapply(interfaces, function(interface) time_cell(feature, interface, path, names(data)[-(1:2)]))
    if (feature$task == "score") seconds <- seconds * rows
    cat(sprintf("  %-22s", name), sprintf("%10.4g", 1e3 * seconds), sprintf("  %8.3g x coxph.fit\n", seconds[1] / cox))
    data.frame(feature = name, shape, rows, interface = interfaces, seconds, times_coxph = seconds / cox, row.names = NULL)
  }))
}

print_worst <- function(title, cells, gap) {
  cells <- cbind(cells, gap)[order(-gap, na.last = NA), ]
  if (nrow(cells) == 0) return()
  cat("\n", title, "\n", sep = "")
  print(head(cells, 12), digits = 3, row.names = FALSE)
}

rank_gaps <- function(cells) {
  # Each cell's figure over that of the cell which differs from it only as given.
  over <- function(figure, ...) {
    key <- function(cells) do.call(paste, cells[1:4])
    cells[[figure]] / cells[[figure]][match(key(transform(cells, ...)), key(cells))]
  }
  only <- function(condition, gap) ifelse(condition, gap, NA)
  in_c <- cells$interface == "C"
  print_worst("Slowest beside coxph.fit", cells, only(in_c & cells$rows > 300, cells$times_coxph))
  print_worst("Shapes, beside the standard design", cells, only(in_c & cells$shape != "standard", over("times_coxph", shape = "standard")))
  print_worst("Time for each row, beside that at 10^4 rows", cells, only(in_c & cells$rows == 1e6, over("seconds", rows = 1e4) / 100))
  cat("\nThe median of each interface's times over C's\n")
  print(tapply(over("seconds", interface = "C"), cells[c("rows", "interface")], median, na.rm = TRUE), digits = 3)
  cat("\nThe median of each shape's multiples of coxph.fit over the standard design's\n")
  print(tapply(over("times_coxph", shape = "standard"), cells[c("rows", "shape")], median, na.rm = TRUE), digits = 3)
  print_worst("Bindings, beside C", cells, only(!in_c & cells$interface != "CLI", over("seconds", interface = "C")))
  print_worst("The command line, beside C", cells, only(cells$interface == "CLI" & cells$rows == 1e6, over("seconds", interface = "C")))
}

time_slice <- function(name, ...) {
  all <- list(features = names(FEATURES), rows = c(300, 1e4, 1e6), shapes = names(SHAPES), interfaces = c("C", "CLI", names(TIMERS)[-1]))
  slice <- modifyList(modifyList(all, list(...)), lapply(SETTINGS, function(values) strsplit(values, ",")[[1]]))
  for (axis in names(all)) if (identical(slice[[axis]], "all")) slice[[axis]] <- all[[axis]]
  cells <- NULL
  for (shape in slice$shapes) for (rows in intersect(as.numeric(slice$rows), SHAPES[[shape]]$rows)) {
    cells <- rbind(cells, time_data_set(shape, rows, slice$features, slice$interfaces))
    write.csv(cells, file.path("build", paste0("bench_", name, ".csv")), row.names = FALSE)
  }
  rank_gaps(cells)
}

# What an interface adds does not depend on the data's shape, so two slices cover the matrix.
interfaces <- function() time_slice("interfaces", shapes = "standard")
shapes <- function() time_slice("shapes", interfaces = "C")
