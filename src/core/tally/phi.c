/* Weights are rescaled to sum to the N rows. A tie of t rows, with weight b and weight c below
 * it, puts its i-th row at rank c + 1/2 + (i - 1/2) b / t, which is c + i without weights, and
 * averages phi(rank / (N + 1)).
 *
 * A tally from counts may have 10^12 rows in a tie. A long run of ranks is summed at its ends,
 * where phi may be unbounded or jump, and integrated between. Points are queued and phi is applied
 * to many at once, because it is an R function. */
#include "tally/phi.h"

#include <math.h>

enum { QUEUE = 1024, END_RANKS = 1000, NODES = 4 };

/* The positive half of the 8-point Gauss-Legendre rule. */
static const double NODE[NODES] = {0.1834346424956498, 0.5255324099163290, 0.7966664774136267,
                                   0.9602898564975363};
static const double NODE_WEIGHT[NODES] = {0.3626837833783620, 0.3137066458778873,
                                          0.2223810344533745, 0.1012285362903763};

struct queue {
  struct job *job;
  const struct phi *phi;
  double *sums;
  double rows;
  bool weighted;
  size_t size;
  double *u, *weight;
  size_t *tie;
};

struct tie {
  size_t index;
  double rows, below, step;
};

static void flush(struct queue *queue) {
  if (queue->size > 0)
    queue->phi->apply(queue->phi->context, queue->u, queue->size);
  for (size_t i = 0; i < queue->size;) {
    const size_t tie = queue->tie[i];
    double sum = queue->sums[tie];
    for (; i < queue->size && queue->tie[i] == tie; i++)
      sum += queue->weight[i] * queue->u[i];
    queue->sums[tie] = sum;
  }
  queue->size = 0;
}

static inline double place_of(const struct queue *queue, const struct tie *tie, double i) {
  const double rank = tie->below + 0.5 + (i - 0.5) * tie->step;
  /* Rounding in the rescaled weights must not carry a whole rank across a jump. */
  if (queue->weighted && fabs(rank - nearbyint(2 * rank) / 2) < 1e-12 * rank)
    return nearbyint(2 * rank) / 2 / (queue->rows + 1);
  return rank / (queue->rows + 1);
}

static inline void add_rank(struct queue *queue, const struct tie *tie, double i, double weight) {
  if (queue->size == QUEUE) {
    flush(queue);
    job_poll(queue->job);
  }
  queue->u[queue->size] = place_of(queue, tie, i);
  queue->weight[queue->size] = weight;
  queue->tie[queue->size++] = tie->index;
}

static void add_ranks(struct queue *queue, const struct tie *tie, double first, double count) {
  for (size_t i = 0; i < (size_t)count; i++)
    add_rank(queue, tie, first++, 1);
}

/* Panels widen away from the ends of the run, up to 1/256 of all ranks in case phi has a kink. */
static void add_integral(struct queue *queue, const struct tie *tie, double from, double to) {
  const double widest = queue->rows / tie->step / 256;
  for (double at = from; at < to;) {
    const double room = fmin(at - from, to - at) + END_RANKS;
    const double end = fmin(to, at + fmin(room / 2, widest));
    const double middle = (at + end) / 2, half = (end - at) / 2;
    for (size_t k = 0; k < NODES; k++) {
      add_rank(queue, tie, middle - half * NODE[k], half * NODE_WEIGHT[k]);
      add_rank(queue, tie, middle + half * NODE[k], half * NODE_WEIGHT[k]);
    }
    at = end;
  }
}

/* Ranks first to last of a tie, with no jump of phi well inside them. */
static void add_run(struct queue *queue, const struct tie *tie, double first, double last) {
  if (last - first < 4 * END_RANKS) {
    add_ranks(queue, tie, first, last - first + 1);
    return;
  }
  const double from = first + END_RANKS, to = last - END_RANKS;
  add_ranks(queue, tie, first, END_RANKS);
  add_ranks(queue, tie, to + 1, END_RANKS);
  add_integral(queue, tie, from - 0.5, to + 0.5);

  /* Euler-Maclaurin: the sum is the integral less 1/24 of the change in slope. */
  add_rank(queue, tie, from, 1.0 / 24);
  add_rank(queue, tie, from - 1, -1.0 / 24);
  add_rank(queue, tie, to + 1, -1.0 / 24);
  add_rank(queue, tie, to, 1.0 / 24);
}

static void add_tie(struct queue *queue, const struct tie *tie) {
  double first = 1;
  for (size_t k = 0; tie->rows > 4 * END_RANKS && k < queue->phi->jump_count; k++) {
    const double rank = queue->phi->jumps[k] * (queue->rows + 1);
    const double last = floor((rank - tie->below - 0.5) / tie->step + 0.5);
    if (last >= first && last < tie->rows) {
      add_run(queue, tie, first, last);
      first = last + 1;
    }
  }
  add_run(queue, tie, first, tie->rows);
}

void phi_tie_scores(struct job *job, const struct tally *t, const struct phi *phi,
                    enum tie_rule ties, double *scores) {
  double u[QUEUE], weights[QUEUE], all = 0;
  size_t owners[QUEUE];
  for (size_t k = 0; k < t->size; k++)
    all += t->positive_rows[k] + t->negative_rows[k];
  struct queue queue = {job, phi, scores, all, t->weighted, 0, u, weights, owners};

  /* A straight phi averages to its value at the middle. */
  const bool average = ties == TIES_AVERAGE && !phi->straight;
  const double scale = all / (t->total_positive + t->total_negative);
  long double below = 0;
  for (size_t k = t->size; k-- > 0;) {
    const double rows = t->positive_rows[k] + t->negative_rows[k];
    const double weight = t->positive[k] + t->negative[k];
    scores[k] = 0;
    if (rows < 1)
      continue;
    const struct tie tie = {k, rows, (double)below * scale,
                            t->weighted ? weight * scale / rows : 1};
    const double i = ties == TIES_MAX ? rows : (rows + 1) / 2;
    if (phi->straight)
      scores[k] = place_of(&queue, &tie, i);
    else if (average && rows > 1)
      add_tie(&queue, &tie);
    else
      add_rank(&queue, &tie, i, 1);
    below += weight;
  }
  flush(&queue);
  for (size_t k = 0; average && k < t->size; k++)
    scores[k] /= fmax(1, t->positive_rows[k] + t->negative_rows[k]);
}
