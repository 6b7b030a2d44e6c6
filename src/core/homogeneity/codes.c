#include "homogeneity/codes.h"

#include <math.h>

#include "base/parallel.h"
#include "sort/order.h"

enum { SHORT_COLUMN = 1 << 18 };

struct coder {
  const struct table *table;
  size_t first_rows;
  const double *edges;
  const struct coding *out;
  struct keyed_row *scratch; /* twice the rows for each worker */
};

/* Also gives the column's AUC, from the first sample's sum of ranks. */
static void code_sorted(const struct coder *c, size_t j, const struct keyed_row *sorted,
                        size_t size) {
  uint8_t *codes = c->out->codes + j * c->table->rows;
  double rank_sum = 0, firsts = 0;
  size_t code = 0;
  for (size_t from = 0, to = 0; from < size; from = to) {
    while (to < size && sorted[to].key == sorted[from].key)
      to++;
    const double middle = (double)(from + to) / 2;
    while (code < CODE_EDGES && middle > c->edges[code] * (double)size)
      code++;
    size_t tied_firsts = 0;
    for (size_t k = from; k < to; k++) {
      codes[sorted[k].row] = (uint8_t)code;
      tied_firsts += sorted[k].row < c->first_rows;
    }
    rank_sum += middle * (double)tied_firsts;
    firsts += (double)tied_firsts;
  }
  const double pairs = firsts * ((double)size - firsts);
  c->out->auc[j] = pairs > 0 ? (rank_sum - firsts * firsts / 2) / pairs : 0.5;
}

static void count_codes(const uint8_t *codes, size_t rows, int *counts) {
  memset(counts, 0, CODES * sizeof *counts);
  for (size_t i = 0; i < rows; i++)
    counts[codes[i]]++;
}

/* `sorted` has the numbers that are `present`. */
static void code_column(const struct coder *c, size_t j, const struct keyed_row *sorted,
                        size_t present) {
  const struct column *column = &c->table->columns[j];
  const size_t rows = c->table->rows;
  uint8_t *codes = c->out->codes + j * rows;
  int *counts = c->out->counts + j * CODES;

  memset(codes, MISSING_CODE, rows);
  if (column->number != NULL) {
    code_sorted(c, j, sorted, present);
  } else {
    c->out->auc[j] = 0.5;
    for (size_t i = 0; i < rows; i++)
      if (column->code[i] > 0)
        codes[i] = (uint8_t)(column->code[i] - 1);
  }
  count_codes(codes, rows, counts);
  count_codes(codes, c->first_rows, c->out->first_counts + j * CODES);

  for (size_t code = 0, below = 0; code < CODES; below += (size_t)counts[code++]) {
    const bool held = present > 0 && code != MISSING_CODE && counts[code] > 0;
    c->out->values[j * CODES + code] =
        held ? double_of_key(sorted[below + (size_t)counts[code] / 2].key) : 0;
  }
}

static void code_short_column(void *context, size_t j, size_t worker) {
  const struct coder *c = context;
  const double *number = c->table->columns[j].number;
  struct keyed_row *sorted = c->scratch + 2 * c->table->rows * worker;
  code_column(c, j, sorted, number != NULL ? sort_present(number, c->table->rows, sorted) : 0);
}

static void code_long_column(struct job *job, const struct coder *c, size_t j) {
  const struct scores scores = {c->table->columns[j].number, SCORE_DOUBLE, c->table->rows};
  const struct pilot pilot = pilot_of_scores(job, &scores);
  const struct order_plan plan = {.scores = &scores, .cargo = CARGO_ROW, .keep_missing = true};
  const struct keyed_row *rows = order_scores(job, &plan, &pilot).rows;
  size_t first = 0, end = scores.size;
  while (first < end && isnan(double_of_key(rows[first].key)))
    first++;
  while (first < end && isnan(double_of_key(rows[end - 1].key)))
    end--;
  code_column(c, j, rows + first, end - first);
  job_free_since(job, pilot.keys);
}

/* Threads take whole columns if those are short. They share a long one, so that an interrupt need
 * not wait for its sort. */
void code_table(struct job *job, const struct table *table, size_t first_rows, const double *edges,
                const struct coding *out) {
  struct coder coder = {table, first_rows, edges, out, NULL};
  if (table->rows <= SHORT_COLUMN) {
    coder.scratch = job_alloc(job, 2 * table->rows * size_min(job->threads, table->width),
                              sizeof(struct keyed_row));
    parallel_for(job, table->width, 30.0 * (double)(table->rows * table->width), code_short_column,
                 &coder);
  }
  for (size_t j = 0; table->rows > SHORT_COLUMN && j < table->width; j++) {
    if (table->columns[j].number != NULL)
      code_long_column(job, &coder, j);
    else
      code_column(&coder, j, NULL, 0);
  }
}

void code_shares(const int *counts, size_t codes, float *shares) {
  double total = 0, below = 0;
  for (size_t code = 0; code < codes; code++)
    total += counts[code];
  const double each = 1 / fmax(total, 1);
  for (size_t code = 0; code < codes; below += counts[code++])
    shares[code] = (float)((below + counts[code] / 2.0) * each);
}
