/* The stratified bootstrap over a tally: each class's rows are drawn again with replacement, and
 * nothing is sorted again. A replicate costs the lesser of the rows and about 20 times the blocks,
 * so a tally of 10^12 counted rows is as quick as any other. */
#ifndef ROCRANK_INFER_RESAMPLE_H
#define ROCRANK_INFER_RESAMPLE_H

#include "base/job.h"
#include "base/random.h"
#include "tally/tally.h"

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

/* A cell is the rows of one class that share a block and a weight. */
struct class_cells {
  struct urn urn;
  const size_t *block;
  const double *weight;
};

struct resampler {
  uint64_t key;
  size_t size;                   /* the tally's blocks */
  struct class_cells classes[2]; /* negatives, positives */
  bool weighted;
  double cost; /* of one replicate, for parallel_for() */
};

/* Room for one replicate. Give each worker its own. */
struct replicate {
  uint64_t *drawn;
  double *weight[2], *squares[2], *rows[2];
};

/* Both allocate, so call them from the main thread. replicates_for() makes job->threads of them. */
struct resampler resampler_of(struct job *job, const struct tally *t, uint64_t key);
struct replicate *replicates_for(struct job *job, const struct resampler *plan);

/* Replicate number `index`, as a tally with the same blocks as the original, some of them now
 * empty. It depends on the key and the index alone, and lasts until `room` is used again. */
struct tally resample_draw(const struct resampler *plan, size_t index, struct replicate *room);

#endif
