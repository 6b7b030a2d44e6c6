#include "infer/ranks.h"

#include <limits.h>

#include "sort/sort.h"
#include "tally/cholesky.h"

static struct ties new_ties(struct job *job, size_t room, size_t blocks, size_t groups) {
  return (struct ties){.blocks = blocks,
                       .groups = groups,
                       .rows = job_alloc(job, room, sizeof(double)),
                       .ends = job_zeros(job, blocks, sizeof(int)),
                       .sizes = job_zeros(job, blocks, groups * sizeof(double))};
}

/* From the top down, and then by block, which keeps that order. */
static struct keyed_row *in_order(struct job *job, const struct grouped_scores *in) {
  const size_t rows = in->scores.size;
  struct keyed_row *sorted = job_alloc(job, 2 * rows, sizeof *sorted), *blocked = sorted + rows;
  uint64_t *keys = (uint64_t *)blocked;
  keys_load(&in->scores, 0, rows, keys, job->avx2);
  for (size_t i = 0; i < rows; i++)
    sorted[i] = (struct keyed_row){in->lower ? keys[i] : ~keys[i], i};
  sort_words((uint64_t *)sorted, keys, rows, 2, job->avx2);
  if (!in->block)
    return sorted;
  size_t *next = job_zeros(job, in->blocks + 1, sizeof *next);
  for (size_t i = 0; i < rows; i++)
    next[in->block[i]]++;
  for (size_t b = 0; b < in->blocks; b++)
    next[b + 1] += next[b];
  for (size_t i = 0; i < rows; i++)
    blocked[next[in->block[sorted[i].row] - 1]++] = sorted[i];
  return blocked;
}

struct ranking rank_in_blocks(struct job *job, const struct grouped_scores *in) {
  const size_t rows = in->scores.size;
  const struct keyed_row *sorted = in_order(job, in);
  size_t *used = job_zeros(job, in->groups, sizeof *used);
  struct ranking r = {new_ties(job, rows, in->blocks, in->groups),
                      job_alloc(job, in->groups, sizeof(void *)), used,
                      job_alloc(job, rows, sizeof(double))};
  for (size_t i = 0; i < rows; i++)
    used[in->group[i] - 1]++;
  struct tie_share *room = job_alloc(job, rows + in->groups, sizeof *room);
  for (size_t g = 0; g < in->groups; room += used[g] + 1, used[g++] = 0)
    r.shares[g] = room;

  struct ties *t = &r.ties;
  for (size_t i = 0, block = 0; i < rows; i++) {
    const size_t row = sorted[i].row, g = (size_t)in->group[row] - 1, previous = block;
    const double count = in->counts ? in->counts[row] : 1;
    block = in->block ? (size_t)in->block[row] - 1 : 0;
    if (i == 0 || block != previous || sorted[i].key != sorted[i - 1].key) {
      const double value = in->scores.type == SCORE_INT32
                               ? ((const int *)in->scores.values)[row]
                               : ((const double *)in->scores.values)[row];
      r.value[t->size] = in->lower ? value : -value;
      t->rows[t->size++] = 0;
    }
    const int tie = (int)t->size - 1;
    if (used[g] == 0 || r.shares[g][used[g] - 1].tie != tie)
      r.shares[g][used[g]++] = (struct tie_share){tie, 0};
    r.shares[g][used[g] - 1].rows += count;
    t->rows[tie] += count;
    t->sizes[block * t->groups + g] += count;
    t->ends[block] = tie + 1;
  }
  for (size_t g = 0; g < in->groups; g++)
    r.shares[g][used[g]] = (struct tie_share){INT_MAX, 0};
  for (size_t b = 1; b < in->blocks; b++)
    t->ends[b] = t->ends[b] == 0 ? t->ends[b - 1] : t->ends[b];
  return r;
}

/* Scores each block's ties, and adds up the permutation law of the sums. `third` gets the third
 * moment of each sum and then of the trend, and `telling` each group's rows in blocks that vary. */
static void add_blocks(struct job *job, const struct ties *t, const struct phi *phi,
                       const struct rank_sums *s, double *third, double *telling) {
  const size_t k = t->groups;
  double *none = job_zeros(job, t->size, sizeof *none);
  for (size_t b = 0, from = 0; b < t->blocks; from = (size_t)t->ends[b++]) {
    const double *n = t->sizes + b * k, *tied = t->rows + from;
    double *score = s->score + from, rows = 0, middle = 0, mean = 0, squares = 0, cubes = 0;
    for (size_t g = 0; g < k; g++) {
      rows += n[g];
      middle += n[g] * (double)g;
    }
    const struct tally block = {
        (size_t)t->ends[b] - from, tied, none, rows, 0, .positive_rows = tied,
        .negative_rows = none};
    if (block.size == 0)
      continue;
    phi_tie_scores(job, &block, phi, TIES_AVERAGE, score);
    for (size_t i = 0; i < block.size; i++)
      mean += tied[i] * score[i];
    mean /= rows;
    for (size_t i = 0; i < block.size; i++) {
      const double centred = score[i] - mean, square = tied[i] * centred * centred;
      squares += square;
      cubes += square * centred;
    }
    const bool varies = squares > 1e-26 * rows * mean * mean;
    const double skew = cubes * rows / fmax((rows - 1) * (rows - 2), 1);
    for (size_t g = 0; g < k; g++) {
      s->chance[g] += n[g] * mean;
      if (!varies || n[g] == 0 || n[g] == rows)
        continue;
      const double share = n[g] / rows, lead = (double)g - middle / rows;
      for (size_t h = 0; h < k; h++)
        s->covariance[g * k + h] += squares / (rows - 1) * share * ((g == h) * rows - n[h]);
      third[g] += skew * n[g] * (1 - share) * (1 - 2 * share);
      third[k] += skew * n[g] * lead * lead * lead;
      telling[g] += n[g];
    }
  }
}

struct rank_test test_groups(struct job *job, const struct ranking *r, const struct phi *phi,
                             bool trend, const struct rank_sums *s) {
  const size_t k = r->ties.groups;
  double *third = job_zeros(job, 3 * k + 1 + k * k, sizeof *third), *telling = third + k + 1;
  double *gap = telling + k, *factor = gap + k, slope = 0, variance = 0;
  memset(s->chance, 0, k * sizeof(double));
  memset(s->covariance, 0, k * k * sizeof(double));
  add_blocks(job, &r->ties, phi, s, third, telling);
  struct rank_test test = {.fewest = INFINITY, .ties = (double)r->ties.size};
  for (size_t g = 0; g < k; g++) {
    long double sum = 0;
    for (const struct tie_share *share = r->shares[g]; share->tie != INT_MAX; share++)
      sum += share->rows * s->score[share->tie];
    s->sum[g] = (double)sum;
    if (telling[g] == 0)
      continue;
    if (fabs(s->sum[g] - s->chance[g]) > 1e-13 * fabs(s->chance[g]))
      gap[g] = s->sum[g] - s->chance[g];
    slope += (double)g * gap[g];
    for (size_t h = 0; h < k; h++)
      variance += (double)(g * h) * s->covariance[g * k + h];
    const double own = s->covariance[g * k + g];
    test.fewest = fmin(test.fewest, telling[g]);
    test.skewness = fmax(test.skewness, fabs(third[g]) / own / sqrt(own));
  }
  if (trend && variance > 0)
    return (struct rank_test){slope / sqrt(variance), 1, fabs(third[k]) / variance / sqrt(variance),
                              test.fewest, test.ties};
  memcpy(factor, s->covariance, k * k * sizeof *factor);
  test.df = (double)cholesky(factor, k, 1e-9);
  solve_factor(factor, k, false, gap);
  for (size_t g = 0; g < k; g++)
    test.statistic += gap[g] * gap[g];
  return test;
}

struct rank_sums new_rank_sums(struct job *job, size_t ties, size_t groups) {
  double *room = job_alloc(job, ties + groups * (groups + 2), sizeof *room);
  return (struct rank_sums){room, room + ties, room + ties + groups, room + ties + 2 * groups};
}

/* Merges the two groups' ties. Which group comes next is a coin's toss, so there is no branch. */
struct rank_test compare_groups(struct job *job, const struct ranking *r, size_t first,
                                size_t second, const struct phi *phi, const struct rank_sums *sums,
                                double *auc) {
  const struct ties *all = &r->ties;
  const size_t room = r->lengths[first] + r->lengths[second];
  const struct tie_share *x = r->shares[first], *y = r->shares[second];
  struct tie_share *kept = job_alloc(job, room + 2, sizeof *kept);
  struct tie_share *new_x = kept, *new_y = kept + r->lengths[first] + 1, *shares[] = {new_x, new_y};
  struct ranking pair = {.ties = new_ties(job, room, all->blocks, 2), .shares = shares};
  double won = 0, pairs = 0;
  for (size_t b = 0, size = 0; b < all->blocks; b++) {
    double *n = pair.ties.sizes + 2 * b, above = 0, wins = 0;
    for (int tie; (tie = x->tie < y->tie ? x->tie : y->tie) < all->ends[b]; size++) {
      const bool in_x = x->tie == tie, in_y = y->tie == tie;
      const double own = in_x * x->rows, other = in_y * y->rows;
      wins += other * (above + own / 2);
      above += own;
      pair.ties.rows[size] = own + other;
      *new_x = (struct tie_share){(int)size, own};
      *new_y = (struct tie_share){(int)size, other};
      x += in_x, new_x += in_x, y += in_y, new_y += in_y;
    }
    pair.ties.ends[b] = (int)(pair.ties.size = size);
    n[0] = all->sizes[b * all->groups + first];
    n[1] = all->sizes[b * all->groups + second];
    won += wins / (n[0] + n[1] + 1);
    pairs += n[0] * n[1] / (n[0] + n[1] + 1);
  }
  new_x->tie = new_y->tie = INT_MAX;
  *auc = won / pairs;
  const struct rank_test test = test_groups(job, &pair, phi, true, sums);
  job_free_since(job, kept);
  return test;
}
