# The section of bench.R on clustered models.

clustered <- function() {
  cases <- Sys.glob(file.path("../shared/reference/cases", c("geecure_s*.json", "intcure_*.json")))
  for (path in cases) {
    text <- paste(readLines(path, warn = FALSE), collapse = "")
    field <- function(name) gsub('[" ]', "", sub(sprintf('.*?"%s": *\\[?([^]}]*?)(\\]|, *"[a-z_]+":|\\}).*', name), "\\1", text, perl = TRUE))
    name <- sub(".json", "", basename(path), fixed = TRUE)
    if (field("peer_cpu_seconds") == "null") next
    options <- c("event=status", "cluster=cluster", paste0(c("incidence=", "latency="), gsub(",", "+", field("incidence"))),
                 if (!grepl("_cox_", name)) "latency_model=weibull_ph",
                 if (startsWith(name, "intcure")) paste0("random_effects=", substring(name, 9)),
                 if (grepl("exchangeable", name)) c("correlation=exchangeable", if (grepl("offset", name)) "equations=geecure2" else "equations=geecure"))
    data <- file.path("../shared/reference/data", field("data"))
    report(name, timer("fit", data, options)[1], as.numeric(field("peer_cpu_seconds")), "recorded", 1 / 100)
  }
  data <- simulate_design(1e5)
  cox <- coxph_seconds(data)
  formulas <- paste0(c("incidence=", "latency="), paste(names(data)[-(1:2)], collapse = "+"))
  data$centre <- sample(1000, 1e5, TRUE)
  data$time <- data$time * exp(rnorm(1000, sd = 0.3))[data$centre]
  path <- write_data(data)
  models <- list("Cox mixture, sandwich" = NULL, "Cox mixture, exchangeable" = "correlation=exchangeable",
                 "Weibull, two random effects" = c("latency_model=weibull_ph", "random_effects=correlated"))
  for (name in names(models)) {
    report(paste0(name, ", 1e5 rows"), timer("fit", path, formulas, "cluster=centre", models[[name]])[1], cox, "coxph.fit", 150)
  }
}
