#include "homogeneity/codes.h"

#include <math.h>

#include "sort/order.h"

struct coder {
  const struct table *table;
  size_t first_rows;
  const double *edges;
  const struct coding *out;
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

static void code_column(void *context, size_t j, struct keyed_row *sorted, size_t present,
                        size_t worker) {
  (void)worker;
  const struct coder *c = context;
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
    const bool held = column->number != NULL && code != MISSING_CODE && counts[code] > 0;
    c->out->values[j * CODES + code] =
        held ? double_of_key(sorted[below + (size_t)counts[code] / 2].key) : 0;
  }
}

void code_table(struct job *job, const struct table *table, size_t first_rows, const double *edges,
                const struct coding *out) {
  struct coder coder = {table, first_rows, edges, out};
  each_sorted_column(job, table, code_column, &coder);
}

void code_shares(const int *counts, size_t codes, float *shares) {
  double total = 0, below = 0;
  for (size_t code = 0; code < codes; code++)
    total += counts[code];
  const double each = 1 / fmax(total, 1);
  for (size_t code = 0; code < codes; below += counts[code++])
    shares[code] = (float)((below + counts[code] / 2.0) * each);
}
