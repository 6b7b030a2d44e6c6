/* Draws with replacement. A draw costs the lesser of the rows and about 20 times the cells, so a
 * tally of 10^12 counted rows is as quick as any other. */
#ifndef ROCRANK_INFER_URN_H
#define ROCRANK_INFER_URN_H

#include "base/job.h"
#include "base/random.h"

/* Cells of rows, from which `total` rows are drawn with replacement. */
struct urn {
  size_t cells;
  const double *rows;
  double total;
  const uint32_t *cell_of_row; /* NULL if each cell is one row, or if cells are drawn whole */
  bool by_cell;
};

/* `rows` holds whole numbers above 0, and must outlive the urn. */
struct urn urn_of(struct job *job, const double *rows, size_t cells);

/* Writes how many rows are drawn from each cell. */
void urn_draw(const struct urn *urn, struct stream *stream, uint64_t *drawn);

#endif
