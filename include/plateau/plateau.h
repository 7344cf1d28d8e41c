/* plateau: cure models for survival data. This header is the library's whole ABI, and is C99.
 *
 * Rules that hold for every function:
 *  - Text is UTF-8 and ends with NUL. The host's locale changes nothing.
 *  - Counts and positions are int64_t, and positions start at 0.
 *  - A function that returns plateau_status returns PLATEAU_OK on success. On failure it changes
 *    nothing but to set a handle it would have created to NULL, and plateau_last_error() says why.
 *    A NULL where a handle or array is needed gives PLATEAU_ERROR_ARGUMENT, and any function may
 *    give PLATEAU_ERROR_MEMORY. Options may always be NULL, which means the defaults.
 *  - Arrays and strings passed in are copied or read during the call; no pointer to them is kept.
 *  - The caller owns each handle it is given and frees it, on any thread, with the function for
 *    its type. Handles do not depend on one another, so they can be freed in any order.
 *  - Threads may share a handle as long as none of them changes it. Models, scorers and texts
 *    never change.
 *  - Nothing prints, exits, aborts or throws, and no thread outlives a call.
 */
#ifndef PLATEAU_PLATEAU_H
#define PLATEAU_PLATEAU_H

#include <stdint.h>

#define PLATEAU_VERSION "0.1.0"

#if defined(__GNUC__) && !defined(_WIN32)
#define PLATEAU_API __attribute__((visibility("default")))
#else
#define PLATEAU_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** Named columns of numbers or text, all of one length. Data and results are both tables. */
typedef struct plateau_table plateau_table;
/** Settings by name, and a progress callback. */
typedef struct plateau_options plateau_options;
/** A fitted model. */
typedef struct plateau_model plateau_model;
/** A model and a question, prepared for scoring one patient at a time. */
typedef struct plateau_scorer plateau_scorer;
/** A piece of text made by the library. */
typedef struct plateau_text plateau_text;

/* ---- Errors ---------------------------------------------------------------------------------- */

typedef enum plateau_status {
  PLATEAU_OK = 0,
  PLATEAU_ERROR_ARGUMENT = 1,   /**< a NULL, a wrong length, or a position out of range */
  PLATEAU_ERROR_OPTION = 2,     /**< an option or formula is unknown, malformed or does not apply */
  PLATEAU_ERROR_DATA = 3,       /**< a column is absent or holds something it cannot */
  PLATEAU_ERROR_FILE = 4,       /**< a file cannot be read or written */
  PLATEAU_ERROR_MODEL_FILE = 5, /**< a saved model is damaged, or from a later release */
  PLATEAU_ERROR_FIT = 6,        /**< no estimate could be found */
  PLATEAU_ERROR_LIMIT = 7,      /**< the input is past a stated limit of size or nesting */
  PLATEAU_CANCELLED = 8,        /**< the progress callback asked to stop */
  PLATEAU_ERROR_MEMORY = 9,     /**< memory ran out; every handle is still usable */
  PLATEAU_ERROR_INTERNAL = 10   /**< a fault in the library */
} plateau_status;

/** The message of this thread's last failure, or "" if it has had none. It stays valid until the
 *  thread's next failure. */
PLATEAU_API const char* plateau_last_error(void);

/** For a binding that finds fault with an argument itself: makes `message` the last error.
 *  @return PLATEAU_ERROR_ARGUMENT, always. */
PLATEAU_API plateau_status plateau_refuse_argument(const char* message);

/** The version of the library in use, such as "0.1.0". */
PLATEAU_API const char* plateau_version(void);

/* ---- Text ------------------------------------------------------------------------------------ */

/** The characters, valid until the text is freed; "" for NULL. */
PLATEAU_API const char* plateau_text_data(const plateau_text* text);

/** The length in bytes, without the closing NUL; 0 for NULL. */
PLATEAU_API int64_t plateau_text_size(const plateau_text* text);

/** Frees a text. NULL is allowed. */
PLATEAU_API void plateau_text_free(plateau_text* text);

/* ---- Options --------------------------------------------------------------------------------- */

/** Makes a set of options, all at their defaults. */
PLATEAU_API plateau_status plateau_options_create(plateau_options** out);

/** Frees a set of options. NULL is allowed. */
PLATEAU_API void plateau_options_free(plateau_options* options);

/** Sets any option from text. An empty value restores the default.
 *  @return PLATEAU_ERROR_OPTION for an unknown name or a value that the option does not take. */
PLATEAU_API plateau_status plateau_options_set(plateau_options* options, const char* name,
                                               const char* value);

/** As plateau_options_set, from a number. */
PLATEAU_API plateau_status plateau_options_set_number(plateau_options* options, const char* name,
                                                      double value);

/** As plateau_options_set, from a whole number. */
PLATEAU_API plateau_status plateau_options_set_integer(plateau_options* options, const char* name,
                                                       int64_t value);

/** As plateau_options_set, from a flag: 0 is false and anything else is true. */
PLATEAU_API plateau_status plateau_options_set_boolean(plateau_options* options, const char* name,
                                                       int32_t value);

/** As plateau_options_set, from `count` numbers, for a list such as "times". */
PLATEAU_API plateau_status plateau_options_set_numbers(plateau_options* options, const char* name,
                                                       const double* values, int64_t count);

/** Gives an option such as "life_table" a copy of a table, in place of the path of a CSV file. */
PLATEAU_API plateau_status plateau_options_set_table(plateau_options* options, const char* name,
                                                     const plateau_table* table);

/** Told how far a call has got. It runs only on the thread that made the call.
 *  @param stage     A word for people, such as "Fitting".
 *  @param fraction  From 0 to 1; it never falls within a call.
 *  @return 0 to go on, or anything else to end the call with PLATEAU_CANCELLED. */
typedef int32_t (*plateau_progress)(void* payload, const char* stage, double fraction);

/** Sets the callback of the calls that are given these options; NULL removes it.
 *  @param payload  Handed to the callback. It must stay valid as long as the options are used. */
PLATEAU_API plateau_status plateau_options_set_progress(plateau_options* options,
                                                        plateau_progress callback, void* payload);

/** Lists every option, a row each, in the text columns name, type, default, choices, allowed,
 *  calls and help. */
PLATEAU_API plateau_status plateau_options_describe(plateau_table** out);

/* ---- Tables ---------------------------------------------------------------------------------- */

/** Makes a table with no columns. */
PLATEAU_API plateau_status plateau_table_create(plateau_table** out);

/** Frees a table. NULL is allowed. */
PLATEAU_API void plateau_table_free(plateau_table* table);

/** Adds a numeric column. NaN marks a missing value.
 *  @return PLATEAU_ERROR_ARGUMENT if `count` is not the length of the other columns, or
 *          PLATEAU_ERROR_DATA if the name is taken. */
PLATEAU_API plateau_status plateau_table_add_numbers(plateau_table* table, const char* name,
                                                     const double* values, int64_t count);

/** Adds a text column, which a formula treats as a factor. NULL or "" marks a missing value.
 *  Fails as plateau_table_add_numbers does, and with PLATEAU_ERROR_DATA on text that is not UTF-8.
 */
PLATEAU_API plateau_status plateau_table_add_text(plateau_table* table, const char* name,
                                                  const char* const* values, int64_t count);

/** How the values of a matrix lie in memory. */
enum plateau_layout { PLATEAU_COLUMN_MAJOR = 0, PLATEAU_ROW_MAJOR = 1 };

/** Adds a numeric column for each column of a matrix: all of them, or none on failure.
 *  @param names   One for each of the `columns`.
 *  @param layout  A plateau_layout. Fortran and R are column-major; C arrays are row-major. */
PLATEAU_API plateau_status plateau_table_add_matrix(plateau_table* table, const char* const* names,
                                                    const double* values, int64_t rows,
                                                    int64_t columns, int32_t layout);

/** Reads a UTF-8 CSV file, working out its separator, decimal mark and header row. It looks only
 *  at the options separator, decimal and threads.
 *  @return PLATEAU_ERROR_FILE if it cannot be read, or PLATEAU_ERROR_DATA if it is malformed. */
PLATEAU_API plateau_status plateau_table_read_csv(const char* path, const plateau_options* options,
                                                  plateau_table** out);

/** As plateau_table_read_csv, from `size` bytes in memory. */
PLATEAU_API plateau_status plateau_table_parse_csv(const char* bytes, int64_t size,
                                                   const plateau_options* options,
                                                   plateau_table** out);

/** Gives the number of rows. */
PLATEAU_API plateau_status plateau_table_row_count(const plateau_table* table, int64_t* out);

/** Gives the number of columns. */
PLATEAU_API plateau_status plateau_table_column_count(const plateau_table* table, int64_t* out);

/** Gives a column's name, valid until the table is changed or freed. */
PLATEAU_API plateau_status plateau_table_column_name(const plateau_table* table, int64_t column,
                                                     const char** out);

/** Gives 1 for a text column and 0 for a numeric one.
 *  @return PLATEAU_ERROR_DATA if there is no such column, here and in the next two functions. */
PLATEAU_API plateau_status plateau_table_is_text(const plateau_table* table, const char* name,
                                                 int32_t* out);

/** Copies a numeric column. Missing values are NaN; true and false are 1 and 0.
 *  @param capacity  The number of doubles in `out`: at least the number of rows. */
PLATEAU_API plateau_status plateau_table_get_numbers(const plateau_table* table, const char* name,
                                                     double* out, int64_t capacity);

/** Gives one cell of a text column, or "" if it is missing, valid until the table is changed or
 *  freed. */
PLATEAU_API plateau_status plateau_table_get_text(const plateau_table* table, const char* name,
                                                  int64_t row, const char** out);

/** Gives each row of a text column a code, from 0, or -1 if it is missing. Rows with one code hold
 *  one text, so a long column is read with a plateau_table_get_text for each code.
 *  @param capacity  The number of values in `out`: at least the number of rows. */
PLATEAU_API plateau_status plateau_table_get_codes(const plateau_table* table, const char* name,
                                                   int32_t* out, int64_t capacity);

/** Writes a table out.
 *  @param format  "text" (aligned), "markdown" or "html", all rounded for people; or "csv" or
 *                 "json" (an array of row objects), in full. */
PLATEAU_API plateau_status plateau_table_format(const plateau_table* table, const char* format,
                                                plateau_text** out);

/* ---- Models ---------------------------------------------------------------------------------- */

/** Fits a model. A maximum at infinity is a result, not a failure: read the table "warnings".
 *  @return PLATEAU_ERROR_OPTION if the model cannot honour an option, PLATEAU_ERROR_DATA if the
 *          data are unusable, PLATEAU_ERROR_LIMIT, PLATEAU_ERROR_FIT or PLATEAU_CANCELLED. */
PLATEAU_API plateau_status plateau_fit(const plateau_table* data, const plateau_options* options,
                                       plateau_model** out);

/** Frees a model. NULL is allowed. */
PLATEAU_API void plateau_model_free(plateau_model* model);

/** Gives one of a model's results as a new table.
 *  @param name  "statistics", "coefficients", "cure_fraction", "warnings", "covariance",
 *               "cholesky", "profile", "replicates", "baseline", "knots" or "inputs". A selected
 * model also has "path" and "path_coefficients", a kernel model "bandwidths", and one that borrows
 * "external". */
PLATEAU_API plateau_status plateau_model_table(const plateau_model* model, const char* name,
                                               plateau_table** out);

/** Gives a model's main results.
 *  @param format  "text" (for people), "json" (one object with a key per table) or "csv" (the
 *                 coefficients). */
PLATEAU_API plateau_status plateau_model_summary(const plateau_model* model, const char* format,
                                                 plateau_text** out);

/** Saves a model as JSON, which holds no patient rows unless option allow_patient_data let it.
 *  @return PLATEAU_ERROR_FILE on failure, which leaves any old file at `path` whole. */
PLATEAU_API plateau_status plateau_model_save(const plateau_model* model, const char* path);

/** Gives the text that plateau_model_save would write. */
PLATEAU_API plateau_status plateau_model_save_to_text(const plateau_model* model,
                                                      plateau_text** out);

/** Loads a saved model.
 *  @return PLATEAU_ERROR_FILE, PLATEAU_ERROR_MODEL_FILE or PLATEAU_ERROR_LIMIT. */
PLATEAU_API plateau_status plateau_model_load(const char* path, plateau_model** out);

/** As plateau_model_load, from `size` bytes in memory. */
PLATEAU_API plateau_status plateau_model_load_from_memory(const char* bytes, int64_t size,
                                                          plateau_model** out);

/* ---- Prediction ------------------------------------------------------------------------------ */

/** How one prediction went. The column "status" holds the same words, in lower case. */
enum plateau_row_status {
  PLATEAU_ROW_OK = 0,
  PLATEAU_ROW_OUTSIDE_RANGE = 1,    /**< a covariate lies outside the range that was fitted */
  PLATEAU_ROW_BEYOND_FOLLOW_UP = 2, /**< the time is later than any that was observed */
  PLATEAU_ROW_NOT_REACHED = 3,      /**< survival never falls far enough: the result is infinite */
  PLATEAU_ROW_NOT_IDENTIFIED = 4,   /**< it rests on a coefficient with no finite estimate */
  PLATEAU_ROW_MISSING_VALUE = 5,    /**< no estimate: an input is missing */
  PLATEAU_ROW_UNKNOWN_LEVEL = 6,    /**< no estimate: a level was not in the fitted data */
  PLATEAU_ROW_INVALID_VALUE = 7     /**< no estimate: a term is undefined, as log(0) is */
};

/** Predicts the option "quantity" for every row of `data`, in order. The result has the columns
 *  row (from 1), time, estimate, lower, upper, status and detail. A row that cannot be scored is
 *  marked and leaves the others alone. With option average, by or contrast, the result has a row
 *  per group and time instead, and the columns group, time, estimate, lower, upper, status, n and
 *  dropped.
 *  @return PLATEAU_ERROR_OPTION, PLATEAU_ERROR_DATA, PLATEAU_ERROR_LIMIT or PLATEAU_CANCELLED. */
PLATEAU_API plateau_status plateau_predict(const plateau_model* model, const plateau_table* data,
                                           const plateau_options* options, plateau_table** out);

/** Prepares to predict for one patient at a time, with the options of plateau_predict. */
PLATEAU_API plateau_status plateau_scorer_create(const plateau_model* model,
                                                 const plateau_options* options,
                                                 plateau_scorer** out);

/** Frees a scorer. NULL is allowed. */
PLATEAU_API void plateau_scorer_free(plateau_scorer* scorer);

/** Gives the number of values that describe a patient. */
PLATEAU_API plateau_status plateau_scorer_input_count(const plateau_scorer* scorer, int64_t* out);

/** Gives the column name of an input, valid until the scorer is freed. */
PLATEAU_API plateau_status plateau_scorer_input_name(const plateau_scorer* scorer, int64_t input,
                                                     const char** out);

/** Gives the number that stands for a level of a factor. An unknown level gives infinity, and ""
 *  gives NaN; scoring marks both. It allocates nothing.
 *  @return PLATEAU_ERROR_ARGUMENT if the input is not a factor. */
PLATEAU_API plateau_status plateau_scorer_level(const plateau_scorer* scorer, int64_t input,
                                                const char* label, double* out);

/** Turns one patient's named fields into inputs, reading each as plateau_predict reads a text cell:
 *  a number, a level or a date. Fields that are not needed are ignored. Unlike scoring, it
 * allocates.
 *  @param fields       One for each of the `count` names. NULL or "" marks a missing value.
 *  @param input_count  The length of `inputs`: exactly plateau_scorer_input_count.
 *  @return PLATEAU_ERROR_DATA if a needed name is absent, or its field is not a number but must be.
 */
PLATEAU_API plateau_status plateau_scorer_read_fields(const plateau_scorer* scorer,
                                                      const char* const* names,
                                                      const char* const* fields, int64_t count,
                                                      double* inputs, int64_t input_count);

/** Gives the number of results for each patient: one per time or probability. */
PLATEAU_API plateau_status plateau_scorer_output_count(const plateau_scorer* scorer, int64_t* out);

/** Scores one patient, with the very numbers of plateau_predict. It allocates nothing, takes no
 *  lock and starts no thread.
 *  @param inputs        Exactly plateau_scorer_input_count values; NaN marks a missing one.
 *  @param lower, upper  The interval; pass NULL for both to skip it, which is much faster.
 *  @param statuses      A plateau_row_status for each result, or NULL. A patient who cannot be
 *                       scored gets NaN and a status, not an error.
 *  @param capacity      The length of each result array: at least plateau_scorer_output_count. */
PLATEAU_API plateau_status plateau_scorer_score(const plateau_scorer* scorer, const double* inputs,
                                                int64_t input_count, double* estimates,
                                                double* lower, double* upper, int32_t* statuses,
                                                int64_t capacity);

/* ---- Comparison, sensitivity analysis and simulation ----------------------------------------- */

/** Fits each of the options "latency_models" with each of "structures" to the same rows, under the
 *  other options of a fit, and gives a row per model, best AIC first. A model that cannot be fitted
 *  gets a row that says why; the call fails, as plateau_fit does, only if none can. */
PLATEAU_API plateau_status plateau_compare(const plateau_table* data,
                                           const plateau_options* options, plateau_table** out);

/** Tests a model against a larger one that holds it, giving one row: statistic, df, boundary and p.
 *  Two sampled models need not be nested: their row has the pseudo Bayes factor of the second.
 *  @return PLATEAU_ERROR_ARGUMENT, with the reason, if they are not nested fits of the same rows.
 */
PLATEAU_API plateau_status plateau_likelihood_ratio(const plateau_model* smaller,
                                                    const plateau_model* larger,
                                                    plateau_table** out);

/** Makes a parametric model without fitting: the option "fixed" gives every coefficient.
 *  @param covariates  Gives the factors their levels. It may be NULL if there are no covariates.
 *  @return PLATEAU_ERROR_OPTION if a coefficient is not given, or PLATEAU_ERROR_DATA. */
PLATEAU_API plateau_status plateau_specify(const plateau_table* covariates,
                                           const plateau_options* options, plateau_model** out);

/** Copies a parametric model with other coefficients, which it takes as known without error.
 *  @param values  One for each row of the table "coefficients", on that table's scale.
 *  @return PLATEAU_ERROR_OPTION for a Cox model, here and in the next two functions. */
PLATEAU_API plateau_status plateau_model_with_coefficients(const plateau_model* model,
                                                           const double* values, int64_t count,
                                                           plateau_model** out);

/** Draws coefficients from their joint normal approximation: a row per draw, a column per
 *  coefficient. Draw k depends only on the option "seed" and on k.
 *  @return PLATEAU_ERROR_FIT if a coefficient has no finite estimate. */
PLATEAU_API plateau_status plateau_model_draw(const plateau_model* model,
                                              const plateau_options* options, plateau_table** out);

/** Evaluates a parametric model's log-likelihood on `data`, which has the outcome columns of its
 *  fit. There is a row per coefficient, with the columns part, term, value, loglik and score, and
 *  then the Hessian. For another point, use plateau_model_with_coefficients first. */
PLATEAU_API plateau_status plateau_likelihood(const plateau_model* model, const plateau_table* data,
                                              const plateau_options* options, plateau_table** out);

/** Simulates an outcome from any model for each row of `covariates`, which may be NULL if the model
 *  has none. The result has the columns time, event and cured, then those of `covariates`.
 *  @return PLATEAU_ERROR_DATA if a row cannot be scored, PLATEAU_ERROR_OPTION or PLATEAU_CANCELLED.
 */
PLATEAU_API plateau_status plateau_simulate(const plateau_model* model,
                                            const plateau_table* covariates,
                                            const plateau_options* options, plateau_table** out);

/* ---- Analyses, validation and reports -------------------------------------------------------- */

/** Runs one of the analyses that docs/analyses.md lists, such as "kaplan_meier", "effects_table",
 *  "residuals" or "trial_design". The options inherit those of the model's fit.
 *  @param model, data  Either may be NULL if the analysis does not need it. A table with no
 *                      columns counts as NULL.
 *  @return PLATEAU_ERROR_ARGUMENT for an unknown name, PLATEAU_ERROR_OPTION if the analysis does
 * not suit the model or the options, PLATEAU_ERROR_DATA, PLATEAU_ERROR_FIT, PLATEAU_ERROR_LIMIT or
 * PLATEAU_CANCELLED, here and in the next four functions. */
PLATEAU_API plateau_status plateau_analyse(const plateau_model* model, const plateau_table* data,
                                           const char* name, const plateau_options* options,
                                           plateau_table** out);

/** Draws an analysis as SVG. The same arguments to plateau_analyse give the plot's data. */
PLATEAU_API plateau_status plateau_plot(const plateau_model* model, const plateau_table* data,
                                        const char* name, const plateau_options* options,
                                        plateau_text** out);

/** Measures how well a model predicts `data`, giving a row for each metric and time, with the
 * columns metric, time, estimate, lower, upper, se, n, dropped and note. A metric that is undefined
 * is missing, and its note says why. Option folds or bootstrap validates it by refitting. */
PLATEAU_API plateau_status plateau_evaluate(const plateau_model* model, const plateau_table* data,
                                            const plateau_options* options, plateau_table** out);

/** As plateau_evaluate, for the first model's metrics less the second's, on the rows that both can
 *  score. It adds the columns p, first and second. */
PLATEAU_API plateau_status plateau_evaluate_pair(const plateau_model* first,
                                                 const plateau_model* second,
                                                 const plateau_table* data,
                                                 const plateau_options* options,
                                                 plateau_table** out);

/** Writes the analyses of a model and its data as one self-contained HTML page. */
PLATEAU_API plateau_status plateau_report(const plateau_model* model, const plateau_table* data,
                                          const plateau_options* options, plateau_text** out);

/** Copies a model, adding a table from its analysis "bootstrap" to any replicates that it has.
 * Ranges that were run apart and added in any order give the very intervals of one run.
 *  @return PLATEAU_ERROR_DATA if they are another model's. */
PLATEAU_API plateau_status plateau_model_with_replicates(const plateau_model* model,
                                                         const plateau_table* replicates,
                                                         plateau_model** out);

#ifdef __cplusplus
}
#endif

#endif /* PLATEAU_PLATEAU_H */
