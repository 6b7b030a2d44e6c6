#include "homogeneity/effects.h"

#include <math.h>
#include <string.h>

void code_weights(struct job *job, const struct coded_table *table, const double *weights,
                  double *sums) {
  memset(sums, 0, CODES * table->width * sizeof *sums);
  for (size_t j = 0; j < table->width; j++) {
    const uint8_t *codes = table->codes + j * table->rows;
    for (size_t i = 0; i < table->rows; i++)
      sums[j * CODES + codes[i]] += weights[i];
    job_poll(job);
  }
}

/* Cells of a column, from the lowest score up. */
struct cells {
  double first[CODES], second[CODES];
  size_t size;
};

static double rising_auc(const double *first, const double *second, size_t size) {
  double firsts = 0, seconds = 0, wins = 0;
  for (size_t k = 0; k < size; k++) {
    wins += first[k] * (seconds + second[k] / 2);
    firsts += first[k];
    seconds += second[k];
  }
  return firsts * seconds > 0 ? wins / (firsts * seconds) : 0.5;
}

static double distance_auc(const int *counts, const double *first, const double *second) {
  float shares[CODES];
  code_shares(counts, MISSING_CODE, shares);
  struct cells cells = {.size = MISSING_CODE};
  for (size_t code = 0; code < MISSING_CODE; code++) {
    const size_t cell = size_min((size_t)(fabsf(2 * shares[code] - 1) * CODE_EDGES), CODE_EDGES);
    cells.first[cell] += first[code];
    cells.second[cell] += second[code];
  }
  return rising_auc(cells.first, cells.second, cells.size);
}

/* Leave-pair-out cross-validation (Airola and others 2011): a pair of rows is ranked by the cells'
 * ratios without it. Each cell has one more row, shared as the samples' sizes are. */
static double leave_pair_out_auc(const struct cells *c) {
  double firsts = 0, seconds = 0, wins = 0;
  for (size_t k = 0; k < c->size; k++) {
    firsts += c->first[k];
    seconds += c->second[k];
  }
  if (firsts * seconds <= 0)
    return 0.5;
  const double share = firsts / (firsts + seconds);
  for (size_t k = 0; k < c->size; k++)
    for (size_t l = 0; c->first[k] > 0 && l < c->size; l++) {
      const double own =
          (fmax(c->first[k] - 1, 0) + share) * (fmax(c->second[l] - 1, 0) + 1 - share);
      const double other = (c->first[l] + share) * (c->second[k] + 1 - share);
      wins += c->first[k] * c->second[l] * (k == l ? 1 : (own > other) + (own >= other));
    }
  return wins / (2 * firsts * seconds);
}

static double cells_auc(const int *counts, bool is_category, const double *first,
                        const double *second) {
  uint8_t cell[CODES];
  size_t last = is_category ? 0 : VALUE_CELLS;
  for (size_t code = 0; is_category && code < MISSING_CODE; code++) {
    cell[code] = (uint8_t)last;
    last += counts[code] > 0;
  }
  if (!is_category)
    value_cells(counts, cell);
  cell[MISSING_CODE] = (uint8_t)last;
  struct cells cells = {.size = last + 1};
  for (size_t code = 0; code < CODES; code++) {
    cells.first[cell[code]] += first[code];
    cells.second[cell[code]] += second[code];
  }
  return leave_pair_out_auc(&cells);
}

void column_aucs(struct job *job, const struct coded_table *table, const int *is_category,
                 const double *first, const double *second, struct column_aucs *aucs) {
  for (size_t j = 0; j < table->width; j++, first += CODES, second += CODES) {
    const int *counts = table->counts + j * CODES;
    aucs[j] = (struct column_aucs){is_category[j] ? 0.5 : rising_auc(first, second, MISSING_CODE),
                                   is_category[j] ? 0.5 : distance_auc(counts, first, second),
                                   cells_auc(counts, is_category[j], first, second)};
    job_poll(job);
  }
}
