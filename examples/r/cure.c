/* The core of an R package: fits from a data frame, and predicts for another.
 * An R error jumps past C's clean-up, so each handle is given to R's collector at once. */
#define R_NO_REMAP
#include <Rinternals.h>
#include <plateau/plateau.h>

static void check(plateau_status status) {
  if (status != PLATEAU_OK) Rf_error("%s", plateau_last_error());
}

static void free_table(SEXP owner) { plateau_table_free(R_ExternalPtrAddr(owner)); }
static void free_options(SEXP owner) { plateau_options_free(R_ExternalPtrAddr(owner)); }
static void free_model(SEXP owner) { plateau_model_free(R_ExternalPtrAddr(owner)); }

/* Leaves the owner protected. */
static SEXP own(void* handle, R_CFinalizer_t release) {
  SEXP owner = PROTECT(R_MakeExternalPtr(handle, R_NilValue, R_NilValue));
  R_RegisterCFinalizerEx(owner, release, TRUE);
  return owner;
}

static const char* name_at(SEXP list, R_xlen_t i) {
  return Rf_translateCharUTF8(STRING_ELT(Rf_getAttrib(list, R_NamesSymbol), i));
}

/* From a list of double columns. R's NA is a NaN, which plateau takes as missing. */
static plateau_table* as_table(SEXP frame) {
  plateau_table* table;
  check(plateau_table_create(&table));
  own(table, free_table);
  for (R_xlen_t j = 0; j < XLENGTH(frame); ++j) {
    SEXP column = VECTOR_ELT(frame, j);
    check(plateau_table_add_numbers(table, name_at(frame, j), REAL(column), XLENGTH(column)));
  }
  return table;
}

/* From a named character vector. */
static plateau_options* as_options(SEXP settings) {
  plateau_options* options;
  check(plateau_options_create(&options));
  own(options, free_options);
  for (R_xlen_t i = 0; i < XLENGTH(settings); ++i) {
    check(plateau_options_set(options, name_at(settings, i),
                              Rf_translateCharUTF8(STRING_ELT(settings, i))));
  }
  return options;
}

SEXP cure_fit(SEXP frame, SEXP settings) {
  plateau_model* model;
  check(plateau_fit(as_table(frame), as_options(settings), &model));
  SEXP owner = own(model, free_model);
  UNPROTECT(3);
  return owner;
}

SEXP cure_predict(SEXP model, SEXP frame, SEXP settings) {
  plateau_table* predictions;
  int64_t rows;
  check(plateau_predict(R_ExternalPtrAddr(model), as_table(frame), as_options(settings),
                        &predictions));
  own(predictions, free_table);
  check(plateau_table_row_count(predictions, &rows));
  SEXP estimates = PROTECT(Rf_allocVector(REALSXP, rows));
  check(plateau_table_get_numbers(predictions, "estimate", REAL(estimates), rows));
  UNPROTECT(4);
  return estimates;
}
