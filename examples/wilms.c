/* Fits a Cox mixture cure model to relapse after Wilms tumour, and predicts for three children. */
#include <plateau/plateau.h>
#include <stdio.h>
#include <stdlib.h>

static void check(plateau_status status) {
  if (status != PLATEAU_OK) {
    fprintf(stderr, "%s\n", plateau_last_error());
    exit(EXIT_FAILURE); /* NOLINT(concurrency-mt-unsafe): this program has one thread */
  }
}

static void print_and_free(plateau_text* text) {
  printf("%s\n", plateau_text_data(text));
  plateau_text_free(text);
}

static plateau_model* fit(const char* path) {
  plateau_table* data;
  plateau_options* options;
  plateau_model* model;
  check(plateau_table_read_csv(path, NULL, &data));
  check(plateau_options_create(&options));
  check(plateau_options_set(options, "time", "edrel"));
  check(plateau_options_set(options, "event", "rel"));
  check(plateau_options_set(options, "incidence", "factor(histol) + factor(stage) + I(age / 12)"));
  check(plateau_options_set(options, "latency", "factor(histol) + I(age / 12)"));
  check(plateau_fit(data, options, &model));
  plateau_options_free(options);
  plateau_table_free(data);
  return model;
}

static void predict(const plateau_model* model, const plateau_table* patients, const char* quantity,
                    const char* times) {
  plateau_options* options;
  plateau_table* predictions;
  plateau_text* text;
  check(plateau_options_create(&options));
  check(plateau_options_set(options, "quantity", quantity));
  check(plateau_options_set(options, "times", times));
  check(plateau_predict(model, patients, options, &predictions));
  check(plateau_table_format(predictions, "text", &text));
  print_and_free(text);
  plateau_table_free(predictions);
  plateau_options_free(options);
}

/* A scorer takes one patient at a time, and is safe to share between threads. */
static void score_one_by_one(const plateau_model* model, const double children[3][3]) {
  plateau_options* options;
  plateau_scorer* scorer;
  check(plateau_options_create(&options));
  check(plateau_options_set_number(options, "times", 1826));
  check(plateau_scorer_create(model, options, &scorer));
  for (int child = 0; child < 3; ++child) {
    double survival;
    int32_t status;
    check(plateau_scorer_score(scorer, children[child], 3, &survival, NULL, NULL, &status, 1));
    if (status == PLATEAU_ROW_OK) printf("child %d: %.12f\n", child + 1, survival);
  }
  plateau_scorer_free(scorer);
  plateau_options_free(options);
}

int main(int argc, char** argv) {
  const char* const names[] = {"histol", "stage", "age"};
  const double children[3][3] = {{1, 1, 24}, {1, 4, 60}, {2, 4, 60}};
  plateau_model* model = fit(argc > 1 ? argv[1] : "examples/nwtco.csv");
  plateau_table* patients;
  plateau_text* text;

  check(plateau_model_summary(model, "text", &text));
  print_and_free(text);

  check(plateau_table_create(&patients));
  check(plateau_table_add_matrix(patients, names, children[0], 3, 3, PLATEAU_ROW_MAJOR));
  check(plateau_table_format(patients, "text", &text));
  puts("Three children (histol 2 is unfavourable histology; age is in months):");
  print_and_free(text);
  puts("Their chance of never relapsing:");
  predict(model, patients, "cure", "");
  puts("Their chance of being free of relapse after one and five years (times are in days):");
  predict(model, patients, "survival", "365, 1826");
  puts("The five-year figures again, from a scorer:");
  score_one_by_one(model, children);

  plateau_table_free(patients);
  plateau_model_free(model);
  return 0;
}
