/* A C99 client of the built libraries: every kind of call, and every kind of misuse. */
#include <math.h>
#include <plateau/plateau.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int failures = 0;

static void expect(int holds, int line) {
  if (!holds) {
    printf("line %d failed; last error: %s\n", line, plateau_last_error());
    ++failures;
  }
}

#define EXPECT(condition) expect((condition) != 0, __LINE__)
#define OK(call) EXPECT((call) == PLATEAU_OK)
#define MISUSE(call) EXPECT((call) == PLATEAU_ERROR_ARGUMENT && plateau_last_error()[0] != '\0')

/* Only Linux shows this; elsewhere the check passes. */
static int thread_count(void) {
  char line[256];
  int threads = 1;
  FILE* status = fopen("/proc/self/status", "r");
  if (status == NULL) return 1;
  while (fgets(line, sizeof line, status) != NULL) sscanf(line, "Threads: %d", &threads);
  fclose(status);
  return threads;
}

/* Each arm's events all come before any censoring, so its cure fraction is its share censored. */
static plateau_table* make_data(void) {
  const double time[] = {1, 2, 3, 9, 9, 1.5, 2.5, 9, 9, 9};
  const double event[] = {1, 1, 1, 0, 0, 1, 1, 0, 0, 0};
  const char* const arm[] = {"a", "a", "a", "a", "a", "b", "b", "b", "b", "b"};
  plateau_table* data = NULL;
  OK(plateau_table_create(&data));
  OK(plateau_table_add_numbers(data, "time", time, 10));
  OK(plateau_table_add_numbers(data, "event", event, 10));
  OK(plateau_table_add_text(data, "arm", arm, 10));

  MISUSE(plateau_table_add_numbers(data, "short", time, 9));
  MISUSE(plateau_table_add_numbers(data, "huge", time, INT64_MAX));
  MISUSE(plateau_table_add_numbers(data, "negative", time, -1));
  MISUSE(plateau_table_add_numbers(data, NULL, time, 10));
  MISUSE(plateau_table_add_numbers(data, "null", NULL, 10));
  MISUSE(plateau_table_add_numbers(NULL, "x", time, 10));
  MISUSE(plateau_table_add_text(data, "\xFF", arm, 10));
  EXPECT(plateau_table_add_numbers(data, "time", time, 10) == PLATEAU_ERROR_DATA);
  return data;
}

static void check_table(const plateau_table* data) {
  int64_t count = 0;
  int32_t is_text = 0;
  const char* text = "";
  double values[10];
  int32_t codes[10] = {0};
  OK(plateau_table_column_count(data, &count));
  EXPECT(count == 3);
  OK(plateau_table_row_count(data, &count));
  EXPECT(count == 10);
  OK(plateau_table_column_name(data, 2, &text));
  OK(plateau_table_is_text(data, text, &is_text));
  OK(plateau_table_get_text(data, "arm", 5, &text));
  EXPECT(is_text == 1 && strcmp(text, "b") == 0);
  MISUSE(plateau_table_column_name(data, 3, &text));
  MISUSE(plateau_table_get_text(data, "arm", 10, &text));
  MISUSE(plateau_table_get_text(data, "time", 0, &text));
  MISUSE(plateau_table_get_numbers(data, "time", values, 9));
  MISUSE(plateau_table_get_numbers(data, "arm", values, 10));
  MISUSE(plateau_table_row_count(data, NULL));
  OK(plateau_table_get_codes(data, "arm", codes, 10));
  EXPECT(codes[0] == codes[4] && codes[0] != codes[5]);
  MISUSE(plateau_table_get_codes(data, "arm", codes, 9));
  MISUSE(plateau_table_get_codes(data, "time", codes, 10));
}

static void check_scorer(const plateau_model* model) {
  plateau_scorer* scorer = NULL;
  double arm = 0;
  double cure = 0;
  double lower = 0;
  double upper = 0;
  int32_t status = -1;
  OK(plateau_scorer_create(model, NULL, &scorer));
  OK(plateau_scorer_level(scorer, 0, "b", &arm));
  OK(plateau_scorer_score(scorer, &arm, 1, &cure, &lower, &upper, &status, 1));
  EXPECT(fabs(cure - 0.6) < 1e-9 && lower < cure && cure < upper && status == PLATEAU_ROW_OK);
  OK(plateau_scorer_level(scorer, 0, "c", &arm));
  OK(plateau_scorer_score(scorer, &arm, 1, &cure, NULL, NULL, &status, 1));
  EXPECT(isnan(cure) && status == PLATEAU_ROW_UNKNOWN_LEVEL);
  MISUSE(plateau_scorer_score(scorer, &arm, 2, &cure, NULL, NULL, NULL, 1));
  MISUSE(plateau_scorer_score(scorer, &arm, 1, &cure, NULL, NULL, NULL, 0));
  MISUSE(plateau_scorer_score(scorer, &arm, 1, &cure, &lower, NULL, NULL, 1));
  MISUSE(plateau_scorer_score(scorer, NULL, 1, &cure, NULL, NULL, NULL, 1));
  MISUSE(plateau_scorer_score(NULL, &arm, 1, &cure, NULL, NULL, NULL, 1));
  MISUSE(plateau_scorer_level(scorer, 1, "b", &arm));
  plateau_scorer_free(scorer);
}

static void check_fields(const plateau_model* model) {
  const char* const names[] = {"note", "arm"};
  const char* fields[] = {NULL, "b"};
  plateau_scorer* scorer = NULL;
  double arm = 0;
  OK(plateau_scorer_create(model, NULL, &scorer));
  OK(plateau_scorer_read_fields(scorer, names, fields, 2, &arm, 1));
  EXPECT(arm == 1);
  fields[1] = NULL;
  OK(plateau_scorer_read_fields(scorer, names, fields, 2, &arm, 1));
  EXPECT(isnan(arm));
  EXPECT(plateau_scorer_read_fields(scorer, names, fields, 1, &arm, 1) == PLATEAU_ERROR_DATA);
  MISUSE(plateau_scorer_read_fields(scorer, names, fields, 2, &arm, 2));
  MISUSE(plateau_scorer_read_fields(scorer, names, NULL, 2, &arm, 1));
  plateau_scorer_free(scorer);
}

/* The name is Greek, Chinese and an emoji. Saving twice replaces the first file. */
static void check_files(const plateau_model* model) {
  const char* path = "\xCE\xB1\xE6\xB2\xBB\xF0\x9F\xA9\xBA.json";
  plateau_model* loaded = NULL;
  OK(plateau_model_save(model, path));
  OK(plateau_model_save(model, path));
  OK(plateau_model_load(path, &loaded));
  check_scorer(loaded);
  plateau_model_free(loaded);
  EXPECT(plateau_model_save(model, "no such folder/model.json") == PLATEAU_ERROR_FILE);
  EXPECT(plateau_model_load("no such file", &loaded) == PLATEAU_ERROR_FILE);
}

/* Each arm's predicted survival at 5 is its share censored, so the Brier score is 0.4 * 0.6. */
static void check_analyses(const plateau_model* model, const plateau_table* data) {
  plateau_options* options = NULL;
  plateau_table* table = NULL;
  plateau_text* text = NULL;
  double estimates[16] = {0};
  OK(plateau_options_create(&options));
  OK(plateau_options_set(options, "times", "5"));
  OK(plateau_evaluate(model, data, options, &table));
  OK(plateau_table_get_numbers(table, "estimate", estimates, 16));
  EXPECT(fabs(estimates[0] - 0.24) < 1e-9);
  plateau_table_free(table);
  OK(plateau_options_set(options, "bootstrap", "50"));
  OK(plateau_report(model, data, options, &text));
  EXPECT(strstr(plateau_text_data(text), "<h2>Nomogram</h2>\n<figure>") != NULL);
  plateau_text_free(text);
  MISUSE(plateau_evaluate(NULL, data, NULL, &table));
  MISUSE(plateau_evaluate_pair(model, NULL, data, NULL, &table));
  MISUSE(plateau_analyse(NULL, NULL, "kaplan_meier", NULL, &table));
  MISUSE(plateau_analyse(model, data, NULL, NULL, &table));
  MISUSE(plateau_plot(model, data, "residuals", NULL, &text));
  MISUSE(plateau_report(model, NULL, NULL, &text));
  plateau_options_free(options);
}

static double fitted_slope(const plateau_table* data, const char* family, const char* name,
                           const char* value) {
  plateau_options* options = NULL;
  plateau_model* model = NULL;
  plateau_table* table = NULL;
  double estimates[4] = {0};
  OK(plateau_options_create(&options));
  OK(plateau_options_set(options, "incidence", "arm"));
  OK(plateau_options_set(options, "latency_model", family));
  OK(plateau_options_set(options, name, value));
  OK(plateau_fit(data, options, &model));
  OK(plateau_model_table(model, "coefficients", &table));
  OK(plateau_table_get_numbers(table, "estimate", estimates, 4));
  plateau_table_free(table);
  plateau_model_free(model);
  plateau_options_free(options);
  return estimates[1];
}

/* Large enough for threads and SIMD to be used, on each platform that runs this client. */
static void check_large_fits(const plateau_model* truth, const plateau_table* data) {
  const char* const families[] = {"cox", "weibull", "lognormal"};
  plateau_options* options = NULL;
  plateau_table* arms = NULL;
  plateau_table* simulated = NULL;
  const char* arm[] = {"", ""};
  OK(plateau_table_get_text(data, "arm", 0, &arm[0]));
  OK(plateau_table_get_text(data, "arm", 9, &arm[1]));
  OK(plateau_table_create(&arms));
  OK(plateau_table_add_text(arms, "arm", arm, 2));
  OK(plateau_options_create(&options));
  OK(plateau_options_set_integer(options, "rows", 60000));
  OK(plateau_simulate(truth, arms, options, &simulated));
  for (int i = 0; i < 3; ++i) {
    const double slope = fitted_slope(simulated, families[i], "threads", "4");
    EXPECT(fabs(slope - 2 * log(0.4 / 0.6)) < 0.06); /* 3.6 standard errors */
    EXPECT(slope == fitted_slope(simulated, families[i], "threads", "1"));
    EXPECT(fabs(slope - fitted_slope(simulated, families[i], "simd", "false")) < 1e-8);
  }
  plateau_table_free(simulated);
  plateau_table_free(arms);
  plateau_options_free(options);
}

int main(void) {
  plateau_table* data = make_data();
  plateau_table* result = NULL;
  plateau_options* options = NULL;
  plateau_model* model = NULL;
  plateau_text* saved = NULL;
  double cure[10] = {0};

  const int threads = thread_count(); /* OpenBLAS has started no worker; an emulator may have */
  EXPECT(threads == 1 || getenv("PLATEAU_EMULATED") != NULL); /* NOLINT(concurrency-mt-unsafe) */
  EXPECT(strcmp(plateau_version(), PLATEAU_VERSION) == 0);
  check_table(data);

  OK(plateau_options_create(&options));
  OK(plateau_options_set(options, "incidence", "arm"));
  OK(plateau_options_set_integer(options, "threads", 2));
  MISUSE(plateau_options_set(options, "link", NULL));
  MISUSE(plateau_options_set(NULL, "link", "logit"));
  EXPECT(plateau_options_set_number(options, "level", 2) == PLATEAU_ERROR_OPTION);
  MISUSE(plateau_fit(NULL, options, &model));
  MISUSE(plateau_fit(data, options, NULL));
  OK(plateau_fit(data, options, &model));

  OK(plateau_model_save_to_text(model, &saved));
  plateau_model_free(model);
  EXPECT(plateau_model_load_from_memory(plateau_text_data(saved), 100, &model) ==
             PLATEAU_ERROR_MODEL_FILE &&
         model == NULL);
  OK(plateau_model_load_from_memory(plateau_text_data(saved), plateau_text_size(saved), &model));

  MISUSE(plateau_predict(NULL, data, NULL, &result));
  MISUSE(plateau_model_table(model, "coefs", &result));
  OK(plateau_predict(model, data, options, &result)); /* the fit's own options may stay set */
  OK(plateau_table_get_numbers(result, "estimate", cure, 10));
  EXPECT(fabs(cure[0] - 0.4) < 1e-9 && fabs(cure[9] - 0.6) < 1e-9);
  check_scorer(model);
  check_fields(model);
  check_files(model);
  check_analyses(model, data);
  check_large_fits(model, data);

  plateau_text_free(saved);
  plateau_table_free(result);
  plateau_table_free(data);
  plateau_options_free(options);
  plateau_model_free(model);
  plateau_text_free(NULL);
  plateau_table_free(NULL);
  plateau_options_free(NULL);
  plateau_model_free(NULL);
  plateau_scorer_free(NULL);
  EXPECT(thread_count() == threads);
  printf("%d checks failed\n", failures);
  return failures != 0;
}
