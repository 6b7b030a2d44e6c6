#include "homogeneity/codes.h"

#include <math.h>

#include "base/parallel.h"
#include "base/random.h"
#include "sort/sort.h"

struct coder {
  const struct table *table;
  size_t first_rows;
  const double *edges;
  const struct coding *out;
  struct keyed_row *scratch; /* twice the rows, for each worker */
};

/* Returns the AUC, from the first sample's sum of ranks. */
static double code_sorted(const struct coder *c, const struct keyed_row *sorted, size_t size,
                          uint8_t *codes) {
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
  return pairs > 0 ? (rank_sum - firsts * firsts / 2) / pairs : 0.5;
}

static void count_codes(const uint8_t *codes, size_t rows, int *counts) {
  memset(counts, 0, CODES * sizeof *counts);
  for (size_t i = 0; i < rows; i++)
    counts[codes[i]]++;
}

static void code_column(void *context, size_t j, size_t worker) {
  const struct coder *c = context;
  const struct column *column = &c->table->columns[j];
  const size_t rows = c->table->rows;
  struct keyed_row *sorted = c->scratch + 2 * rows * worker;
  uint8_t *codes = c->out->codes + j * rows;
  int *counts = c->out->counts + j * CODES;

  memset(codes, MISSING_CODE, rows);
  if (column->number != NULL) {
    c->out->auc[j] = code_sorted(c, sorted, sort_present(column->number, rows, sorted), codes);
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
  struct coder coder = {table, first_rows, edges, out,
                        job_alloc(job, 2 * table->rows * size_min(job->threads, table->width),
                                  sizeof(struct keyed_row))};
  parallel_for(job, table->width, 30.0 * (double)(table->rows * table->width), code_column, &coder);
  job_free(job, coder.scratch);
}

void code_shares(const int *counts, size_t codes, float *shares) {
  double total = 0, below = 0;
  for (size_t code = 0; code < codes; code++)
    total += counts[code];
  const double each = 1 / fmax(total, 1);
  for (size_t code = 0; code < codes; below += counts[code++])
    shares[code] = (float)((below + counts[code] / 2.0) * each);
}

void value_cells(const int *counts, uint8_t *cells) {
  size_t distinct = 0;
  for (size_t code = 0; code < MISSING_CODE; code++) {
    cells[code] = (uint8_t)size_min(distinct, VALUE_CELLS - 1);
    distinct += counts[code] > 0;
  }
  if (distinct <= VALUE_CELLS)
    return;
  float shares[CODES];
  code_shares(counts, MISSING_CODE, shares);
  for (size_t code = 0; code < MISSING_CODE; code++)
    cells[code] = (uint8_t)size_min((size_t)(shares[code] * VALUE_CELLS), VALUE_CELLS - 1);
}

struct half {
  double rows[2][CODES]; /* by sample and cell */
  double total[2];
};

/* Cells are scored by the first sample's share of their two rates, pulled toward 1/2 by a row. */
static double crossed_auc(const struct half *learn, const struct half *test, size_t cells) {
  if (learn->total[0] * learn->total[1] * test->total[0] * test->total[1] == 0)
    return 0.5;
  const double prior = 1 / (learn->total[0] + learn->total[1]);
  double score[CODES], wins = 0;
  for (size_t k = 0; k < cells; k++)
    score[k] = (learn->rows[0][k] / learn->total[0] + prior) /
               (learn->rows[1][k] / learn->total[1] + prior);
  for (size_t k = 0; k < cells; k++)
    for (size_t l = 0; l < cells; l++)
      wins +=
          test->rows[0][k] * test->rows[1][l] * ((score[k] > score[l]) + (score[k] >= score[l]));
  return wins / (2 * test->total[0] * test->total[1]);
}

struct crossing {
  const struct coded_table *table;
  const int *is_category;
  size_t first_rows;
  uint64_t key;
  double *aucs;
};

static void cross_column(void *context, size_t j, size_t worker) {
  (void)worker;
  const struct crossing *c = context;
  const int *counts = c->table->counts + j * CODES;
  uint8_t cell[CODES];
  size_t last = c->is_category[j] ? 0 : VALUE_CELLS;
  if (c->is_category[j]) {
    for (size_t code = 0; code<MISSING_CODE; last += counts[code++]> 0)
      cell[code] = (uint8_t)last;
  } else {
    value_cells(counts, cell);
  }
  cell[MISSING_CODE] = (uint8_t)last;

  struct half halves[2] = {0};
  struct stream stream = stream_for(c->key, 0);
  const uint8_t *codes = c->table->codes + j * c->table->rows;
  for (size_t i = 0; i < c->table->rows; i++) {
    struct half *half = &halves[stream_next(&stream) & 1];
    half->rows[i >= c->first_rows][cell[codes[i]]]++;
    half->total[i >= c->first_rows]++;
  }
  c->aucs[j] = (crossed_auc(&halves[0], &halves[1], last + 1) +
                crossed_auc(&halves[1], &halves[0], last + 1)) /
               2;
}

void crossed_cell_aucs(struct job *job, const struct coded_table *table, const int *is_category,
                       size_t first_rows, uint64_t key, double *aucs) {
  struct crossing crossing = {table, is_category, first_rows, key, NULL};
  crossing.aucs = aucs;
  parallel_for(job, table->width, 4.0 * (double)(table->rows * table->width), cross_column,
               &crossing);
}
