#include "homogeneity/rank-sums.h"

#include "base/parallel.h"
#include "sort/sort.h"

struct ranking {
  const struct design *design;
  const double *scores, *cumulative;
  const int *cell;
  size_t cells;
  const uint32_t *sizes;
  uint64_t *bits; /* this and the next two have a part for each worker */
  uint32_t *positives;
  struct keyed_row *sorted;
  double *sums;
};

/* Tied cells share the mean score of the ranks that they cover. */
static double rank_sum(const struct ranking *r, const struct keyed_row *sorted,
                       const uint32_t *positives) {
  double sum = 0;
  for (size_t from = 0, to = 0, below = 0; from < r->cells; from = to) {
    size_t rows = 0, hits = 0;
    for (; to < r->cells && sorted[to].key == sorted[from].key; to++) {
      rows += r->sizes[sorted[to].row];
      hits += positives[sorted[to].row];
    }
    if (rows > 0)
      sum += (double)hits * (r->cumulative[below + rows] - r->cumulative[below]) / (double)rows;
    below += rows;
  }
  return sum;
}

static void rank_permutation(void *context, size_t index, size_t worker) {
  const struct ranking *r = context;
  const struct design *d = r->design;
  uint64_t *permutation = r->bits + worker * 2 * bit_words(d->units);
  uint32_t *positives = r->positives + worker * r->cells;
  struct keyed_row *sorted = r->sorted + worker * 2 * r->cells;
  design_permutation(d, index, permutation, permutation + bit_words(d->units));
  memset(positives, 0, r->cells * sizeof *positives);
  for (size_t i = 0; i < d->rows; i++)
    positives[r->scores != NULL ? i : (size_t)r->cell[i] - 1] +=
        bit_at(permutation, (size_t)d->unit[i] - 1);
  for (size_t k = 0; k < r->cells; k++) {
    const double score = r->scores != NULL ? r->scores[index * d->rows + k]
                                           : positives[k] / (double)size_max(r->sizes[k], 1);
    sorted[k] = (struct keyed_row){key_of_double(score), k};
  }
  sort_rows(sorted, sorted + r->cells, r->cells);
  r->sums[index] = rank_sum(r, sorted, positives);
}

void design_rank_sums(struct job *job, const struct design *design, const double *scores,
                      const int *cell, size_t cells, const double *cumulative, double *sums) {
  uint32_t *sizes = job_zeros(job, cells, sizeof *sizes);
  for (size_t i = 0; i < design->rows; i++)
    sizes[scores != NULL ? i : (size_t)cell[i] - 1]++;
  struct ranking ranking = {
      .design = design,
      .scores = scores,
      .cumulative = cumulative,
      .cell = cell,
      .cells = cells,
      .sizes = sizes,
      .bits = job_alloc(job, job->threads * 2 * bit_words(design->units), sizeof(uint64_t)),
      .positives = job_alloc(job, job->threads * cells, sizeof(uint32_t)),
      .sorted = job_alloc(job, job->threads * 2 * cells, sizeof(struct keyed_row))};
  ranking.sums = sums;
  parallel_for(job, design->permutations,
               (double)design->permutations * (double)(design->rows + 20 * cells), rank_permutation,
               &ranking);
}
