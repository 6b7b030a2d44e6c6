#include "infer/blocks.h"

#include "base/bits.h"

static size_t row_at(const struct blocked_rows *r, size_t i) {
  return (size_t)r->order[i] - 1;
}

/* The end of the run of equal `codes` that starts at `first`. Adds up each class's weight in it. */
static size_t sum_run(const struct blocked_rows *r, const int *codes, size_t first, size_t end,
                      double sums[2]) {
  size_t i = first;
  for (; i < end && codes[row_at(r, i)] == codes[row_at(r, first)]; i++)
    sums[bit_at(r->positive, row_at(r, i))] += r->weight ? r->weight[row_at(r, i)] : 1;
  return i;
}

void block_pairs(const struct blocked_rows *r, double tie, double *concordant, double *rivals) {
  for (size_t i = 0; i < r->rows;) {
    double total[2] = {0, 0}, above[2] = {0, 0};
    const size_t block_end = sum_run(r, r->block, i, r->rows, total);
    while (i < block_end) {
      double tied[2] = {0, 0};
      const size_t tie_end = sum_run(r, r->place, i, block_end, tied);
      const double won[2] = {above[1] + tie * tied[1], total[0] - above[0] - (1 - tie) * tied[0]};
      for (; i < tie_end; i++) {
        const size_t row = row_at(r, i), side = bit_at(r->positive, row);
        concordant[row] = won[side];
        rivals[row] = total[1 - side];
      }
      above[0] += tied[0];
      above[1] += tied[1];
    }
  }
}
