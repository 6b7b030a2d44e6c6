/* The passes over a node's rows that growing a tree needs. */
#ifndef ROCRANK_TREE_ROWS_H
#define ROCRANK_TREE_ROWS_H

#include "tree/split.h"

struct span {
  uint32_t *rows;
  size_t count;
};

/* The numbers' bins are kept twice: by row for summing, and by column for parting. */
struct tree_rows {
  const struct table *table;
  const uint64_t *positive;
  const double *weights; /* may be NULL */
  struct bins bins;
  size_t numbers, *number_place; /* how many columns are numbers, and each one's place among them */
  uint8_t *by_row;
  uint32_t *spare;
};

struct tree_rows tree_rows_open(struct job *job, const struct table *table,
                                const uint64_t *positive, const double *weights);

struct sides sum_span(const struct tree_rows *data, struct span span);

/* Writes BIN_SLOTS sums for each number. */
void sum_numbers(struct job *job, const struct tree_rows *data, struct span span,
                 struct sides *sums);

/* Adds to `sums`, which start at 0, with the missing values in sums[0]. Lists the categories that
 * occur in the `row` of `present`, and returns how many. A task may call it. */
size_t sum_categories(const struct tree_rows *data, struct span span, size_t column,
                      struct sides *sums, struct keyed_row *present);

/* Moves to the front, in their order, the rows whose bin or category `goes_left`, and returns how
 * many. Missing values are bin or category 0. */
size_t part_span(const struct tree_rows *data, struct span span, size_t column,
                 const bool *goes_left);

#endif
