/* The pooled rows of two samples, a byte a value. A number's code is the normal score of its
 * mid-rank, on a grid of 1/32; a category's code is given. No code depends on a row's sample. */
#ifndef ROCRANK_HOMOGENEITY_CODES_H
#define ROCRANK_HOMOGENEITY_CODES_H

#include "base/job.h"
#include "base/table.h"

enum { CODES = 256, MISSING_CODE = CODES - 1, CODE_EDGES = CODES - 2, VALUE_CELLS = 16 };

struct coded_table {
  const uint8_t *codes; /* rows by width */
  const int *counts;    /* CODES by width: the pooled rows with each code, also beside new rows */
  size_t rows, width;
};

struct coding {
  uint8_t *codes;
  int *counts;
  int *first_counts; /* as `counts`, in the first sample */
  double *values;    /* CODES by width: the middle number of each code */
  double *auc;       /* of each column, on the rows that have it; 1/2 for a category */
};

/* `edges` are the CODE_EDGES shares of the rows at which the code rises. The first sample is the
 * first `first_rows` rows. A category has at most MISSING_CODE levels. */
void code_table(struct job *job, const struct table *table, size_t first_rows, const double *edges,
                const struct coding *out);

/* The mid-rank of each of the first `codes` codes, as a share of their rows. */
void code_shares(const int *counts, size_t codes, float *shares);

#endif
