# Calls plateau from R:
#   PKG_CPPFLAGS=$(pkg-config --cflags plateau) PKG_LIBS=$(pkg-config --libs plateau) R CMD SHLIB cure.c
#   Rscript wilms.R ./cure.so nwtco.csv
arguments <- commandArgs(trailingOnly = TRUE)
dyn.load(arguments[1])

model <- .Call("cure_fit", lapply(read.csv(arguments[2]), as.double),
               c(time = "edrel", event = "rel",
                 incidence = "factor(histol) + factor(stage) + I(age / 12)",
                 latency = "factor(histol) + I(age / 12)"))
children <- data.frame(histol = c(1, 1, 2), stage = c(1, 4, 4), age = c(24, 60, 60))
survival <- .Call("cure_predict", model, children, c(times = "1826"))
cat(sprintf("child %d: %.12f\n", seq_along(survival), survival), sep = "")
