// Tables of numbers from text files: a row a line, with blanks or commas between the columns and comments after #.
#include "io/parameters.h"
#include "problems/files.h"
#include <math.h>
#include <ocotillo/ranks.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATORS " \t\r,"

/// Finds how column 0 runs.
static void survey(oco_table *table, const double *x) {
  const int last = table->rows - 1, stride = table->columns;
  table->first = x[0];
  if (last == 0) return;
  const double step = (x[last * stride] - x[0]) / last;
  bool rising = true, even = true;
  for (int row = 1; row <= last; row++) {
    rising &= x[row * stride] > x[(row - 1) * stride];
    even &= fabs(x[row * stride] - x[0] - row * step) <= 1e-10 * step;
  }
  table->rising = rising;
  table->per_step = rising && even ? 1 / step : 0;
}

static oco_status parse(char *text, oco_table *table, double **numbers, oco_error *err) {
  double *next = *numbers = malloc((strlen(text) / 2 + 1) * sizeof(double)); // a separator follows each number
  if (!next) return oco_fail(err, OCO_ERR_MEMORY, "no memory for the table '%s'", table->file);
  const char *line_end = strchr(text, '\n') ? "\n" : "\r";
  for (int number = 1; text; number++) {
    char *line = strsep(&text, line_end);
    *strchrnul(line, '#') = '\0';
    int count = 0;
    for (const char *word; (word = strtok_r(line, SEPARATORS, &line)); count++)
      if (!oco_read_real(word, next++))
        return oco_fail(err, OCO_ERR_INPUT, "%s:%d: '%.60s' is not a finite number; a comment starts with #",
                        table->file, number, word);
    if (count == 0) continue;
    if (table->rows++ == 0) table->columns = count;
    if (count != table->columns)
      return oco_fail(err, OCO_ERR_INPUT, "%s:%d: this row has %d numbers, but the first has %d", table->file, number,
                      count, table->columns);
  }
  if (next == *numbers) return oco_fail(err, OCO_ERR_INPUT, "the table '%s' has no rows", table->file);
  survey(table, *numbers);
  return OCO_OK;
}

oco_status oco_table_read(MPI_Comm comm, oco_folders folders, oco_table *table, double **numbers, oco_error *err) {
  *numbers = NULL;
  char *text = NULL, *path = NULL;
  oco_status status = oco_rank(comm) == 0 ? oco_text_find(folders, table->file, "table", &text, &path, err) : OCO_OK;
  status = oco_text_share(comm, status, &text, err);
  if (status == OCO_OK) status = oco_agree(comm, parse(text, table, numbers, err), err);
  free(text);
  free(path);
  return status;
}
