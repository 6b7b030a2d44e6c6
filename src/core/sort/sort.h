/* Ascending sorts in linear time. They are serial and allocate nothing, so a task may call them.
 * `scratch` is as long as the array. */
#ifndef ROCRANK_SORT_H
#define ROCRANK_SORT_H

#include "sort/keys.h"

struct keyed_row {
  uint64_t key, row;
};

void sort_keys(uint64_t *keys, uint64_t *scratch, size_t size);

/* Stable. */
void sort_rows(struct keyed_row *rows, struct keyed_row *scratch, size_t size);

/* Either of those, by the `width` of an item in words, on the chosen path. */
void sort_words(uint64_t *items, uint64_t *scratch, size_t size, size_t width, bool avx2);

/* Sorts the numbers that are not NaN, and returns how many. `sorted` has room for twice the rows.
 */
size_t sort_present(const double *number, size_t rows, struct keyed_row *sorted);

#endif
