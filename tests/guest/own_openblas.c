/* A host that has its own OpenBLAS keeps its threads, while the static plateau uses a private one.
 */
#include <plateau/plateau.h>
#include <stdio.h>

int openblas_get_num_threads(void);
void openblas_set_num_threads(int threads);
double cblas_ddot(int count, const double* x, int x_step, const double* y, int y_step);

/* Wide enough for plateau to call its OpenBLAS. */
enum { ROWS = 2000, COLUMNS = 102 };

int main(void) {
  static double values[COLUMNS][ROWS];
  static char names[COLUMNS][8] = {"time", "event"};
  const char* name_list[COLUMNS];
  uint32_t state = 1;
  for (int j = 0; j < COLUMNS; ++j) {
    if (j >= 2) snprintf(names[j], sizeof names[j], "x%d", j);
    name_list[j] = names[j];
    for (int i = 0; i < ROWS; ++i) {
      state = state * 1664525U + 1013904223U;
      values[j][i] = j == 1 ? 1 : 1 + (state >> 8U) / 16777216.0;
    }
  }
  plateau_table* data = NULL;
  plateau_options* options = NULL;
  plateau_model* model = NULL;
  openblas_set_num_threads(3);
  const int failed =
      plateau_table_create(&data) || plateau_options_create(&options) ||
      plateau_table_add_matrix(data, name_list, values[0], ROWS, COLUMNS, PLATEAU_COLUMN_MAJOR) ||
      plateau_options_set(options, "latency", ".") ||
      plateau_options_set(options, "structure", "none") || plateau_fit(data, options, &model);
  puts(plateau_last_error());
  plateau_model_free(model);
  plateau_options_free(options);
  plateau_table_free(data);
  return failed || openblas_get_num_threads() != 3 ||
         cblas_ddot(ROWS, values[1], 1, values[1], 1) != (double)ROWS;
}
