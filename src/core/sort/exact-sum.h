#ifndef ROCRANK_SORT_EXACT_SUM_H
#define ROCRANK_SORT_EXACT_SUM_H

#include "sort/key-map.h"

/* A sum that does not depend on the order of its terms. Each term is cut into three slices on a
 * grid that the greatest possible sum fixes, and slices of one size add up with no rounding. */
struct exact_sum {
  double grid[3], sum[3];
};

static inline struct exact_sum exact_sum_for(double largest, size_t terms) {
  const double room = 4 * (double)terms, grid = largest * room, finer = room * 0x1p-52;
  struct exact_sum sum = {.grid = {grid, grid * finer, grid * finer * finer}};
  for (size_t k = 0; k < 3; k++) /* down to 1.5 times a power of two */
    sum.grid[k] = 1.5 * double_of_key(key_of_double(sum.grid[k]) & ~(BINADE - 1));
  return sum;
}

static inline void exact_sum_add(struct exact_sum *sum, double term) {
  for (size_t k = 0; k < 3; k++) {
    const double slice = (sum->grid[k] + term) - sum->grid[k];
    sum->sum[k] += slice;
    term -= slice;
  }
}

static inline double exact_sum_total(const struct exact_sum *sum) {
  return sum->sum[0] + (sum->sum[1] + sum->sum[2]);
}

#endif
