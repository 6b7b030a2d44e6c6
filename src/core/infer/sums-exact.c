/* Meet in the middle. For each of two parts of the pool, and each number j of rows drawn from it,
 * the law of their sum is made in ascending order; one walk along two such laws gives a tail.
 *
 * On a lattice the laws come from the shift recursion, whose cost is the fourth power of the rows:
 * two halves cost an eighth of the whole, and the rows not drawn mirror those that are, which
 * halves it again. Off a lattice every choice is listed and sorted, and two halves cost the square
 * root of the whole. */
#include <math.h>
#include <stddef.h>

#include "base/vector.h"
#include "infer/group-sums.h"
#include "sort/sort.h"

/* Outcome i has weight `weight[i * stride]` out of `total`. Its sum is origin + scale * x, where x
 * is `sum[i * stride]`, or without `sum` is i * stride itself. */
struct law {
  size_t size;
  const double *weight, *sum;
  ptrdiff_t stride;
  double total, origin, scale;
};

static inline double sum_at(const struct law *law, size_t i) {
  const ptrdiff_t at = (ptrdiff_t)i * law->stride;
  return law->origin + law->scale * (law->sum ? law->sum[at] : (double)at);
}

static inline double weight_at(const struct law *law, size_t i) {
  return law->weight[(ptrdiff_t)i * law->stride];
}

/* The law of `whole` less the sum, again in ascending order. */
static struct law mirrored(struct law law, double whole) {
  const ptrdiff_t last = (ptrdiff_t)(law.size - 1) * law.stride;
  law.origin = whole - (law.sum ? law.origin : sum_at(&law, law.size - 1));
  law.weight += last;
  law.sum = law.sum ? law.sum + last : NULL;
  law.stride = -law.stride;
  law.scale = -law.scale;
  return law;
}

/* The chance that the two sums add up to at least `least`. */
static double upper_tail(const struct law *a, const struct law *b, double least) {
  double above = 0, tail = 0;
  size_t next = b->size;
  for (size_t i = 0; i < a->size; i++) {
    const double needed = least - sum_at(a, i);
    while (next > 0 && sum_at(b, next - 1) >= needed)
      above += weight_at(b, --next);
    tail += weight_at(a, i) * (above / b->total);
  }
  return tail / a->total;
}

ALWAYS_INLINE void add_vector_body(double *restrict to, const double *restrict from, size_t size) {
  size_t i = 0;
  for (; i + 4 <= size; i += 4)
    for (size_t lane = 0; lane < 4; lane++)
      to[i + lane] += from[i + lane];
  for (; i < size; i++)
    to[i] += from[i];
}

static void add_portable(double *restrict to, const double *restrict from, size_t size) {
  add_vector_body(to, from, size);
}

TARGET_AVX2 static void add_avx2(double *restrict to, const double *restrict from, size_t size) {
  add_vector_body(to, from, size);
}

/* Running totals of the rows' steps above the least score. */
static size_t *running_steps(struct job *job, const struct part *part) {
  const struct pool *pool = &part->pool;
  size_t *steps = job_zeros(job, (size_t)pool->total + 1, sizeof *steps), *next = steps;
  for (size_t k = 0; k < pool->size; k++) {
    const size_t own = (size_t)llround((pool->score[k] - pool->score[0]) / part->step);
    for (size_t i = 0; i < (size_t)pool->rows[k]; i++, next++)
      next[1] = next[0] + own;
  }
  return steps;
}

/* How many sums j of the first `rows` rows can span, from the j lowest to the j highest. */
static size_t span(const size_t *steps, size_t rows, size_t j) {
  return steps[rows] - steps[rows - j] - steps[j] + 1;
}

static void lattice_laws(struct job *job, const struct part *part, size_t most, struct law *laws) {
  const size_t rows = (size_t)part->pool.total, made = size_min(most, rows / 2);
  const size_t *steps = running_steps(job, part);
  size_t cells = 0;
  for (size_t j = 0; j <= made; j++)
    cells += span(steps, rows, j);
  double **ways = job_alloc(job, made + 1, sizeof *ways);
  ways[0] = job_zeros(job, cells, sizeof **ways);
  for (size_t j = 1; j <= made; j++)
    ways[j] = ways[j - 1] + span(steps, rows, j - 1);

  ways[0][0] = 1;
  for (size_t row = 0; row < rows; row++) {
    for (size_t j = size_min(row + 1, made); j > 0; j--) {
      const size_t shift = (steps[row + 1] - steps[row]) - (steps[j] - steps[j - 1]);
      (job->avx2 ? add_avx2 : add_portable)(ways[j] + shift, ways[j - 1], span(steps, row, j - 1));
    }
    const double done = pow((double)row / (double)rows, 3);
    job->progress = job->stage_from + done * (job->stage_to - job->stage_from);
    job_poll(job);
  }

  const double least = part->pool.score[0];
  double choices = 1;
  for (size_t j = 0; j <= made; j++) {
    laws[j] = (struct law){.size = span(steps, rows, j),
                           .weight = ways[j],
                           .stride = 1,
                           .total = choices,
                           .scale = part->step,
                           .origin = (double)j * least + (double)steps[j] * part->step};
    choices *= (double)(rows - j) / (double)(j + 1);
  }
  for (size_t j = made + 1; j <= most; j++)
    laws[j] = mirrored(laws[rows - j], (double)rows * least + (double)steps[rows] * part->step);
}

/* Outcomes of j rows go to `next[j]`. While `outcomes` is NULL they are only counted. */
struct listing {
  struct job *job;
  const struct pool *pool;
  size_t most, listed;
  size_t *next;
  struct keyed_row *outcomes; /* the key of the sum, and that of the log of its weight */
};

/* Lists this choice, and those that add rows from score `from` on. A depth of d means 2^d choices
 * or more, so the recursion is shallow. */
static void list_choices(struct listing *list, size_t from, size_t j, double sum, double log_ways) {
  if (list->outcomes != NULL)
    list->outcomes[list->next[j]] = (struct keyed_row){key_of_double(sum), key_of_double(log_ways)};
  list->next[j]++;
  if (++list->listed % 4096 == 0)
    job_poll(list->job);
  for (size_t k = from; j < list->most && k < list->pool->size; k++) {
    const double rows = list->pool->rows[k];
    long double more = log_ways;
    for (size_t c = 1; (double)c <= rows && j + c <= list->most; c++) {
      if (rows > 1 && list->outcomes != NULL)
        more += log((rows - (double)c + 1) / (double)c);
      list_choices(list, k + 1, j + c, sum + (double)c * list->pool->score[k], (double)more);
    }
  }
}

/* Sorts the outcomes, and writes their sums and then their weights to `values`. */
static struct law sorted_law(struct keyed_row *outcomes, size_t size, double *values) {
  sort_rows(outcomes, (struct keyed_row *)values, size);
  double greatest = -INFINITY, total = 0, *weight = values + size;
  for (size_t i = 0; i < size; i++)
    greatest = fmax(greatest, double_of_key(outcomes[i].row));
  for (size_t i = 0; i < size; i++) {
    values[i] = double_of_key(outcomes[i].key);
    total += weight[i] = exp(double_of_key(outcomes[i].row) - greatest);
  }
  return (struct law){size, weight, values, .stride = 1, .total = total, .scale = 1};
}

static void listed_laws(struct job *job, const struct pool *pool, size_t most, struct law *laws) {
  struct listing list = {job, pool, most, .next = job_zeros(job, most + 1, sizeof(size_t))};
  list_choices(&list, 0, 0, 0, 0);
  size_t count = 0;
  for (size_t j = 0; j <= most; j++) {
    const size_t size = list.next[j];
    list.next[j] = count;
    count += size;
  }
  list.outcomes = job_alloc(job, count, sizeof *list.outcomes);
  list_choices(&list, 0, 0, 0, 0);
  double *values = job_alloc(job, 2 * count, sizeof *values);
  for (size_t j = 0, first = 0; j <= most; first = list.next[j++]) {
    laws[j] = sorted_law(list.outcomes + first, list.next[j] - first, values + 2 * first);
    job_poll(job);
  }
  job_free(job, list.outcomes);
}

static const struct law *laws_of(struct job *job, const struct part *part, size_t most) {
  struct law *laws = job_alloc(job, most + 1, sizeof *laws);
  if (part->step > 0 && part->pool.size > 0)
    lattice_laws(job, part, most, laws);
  else
    listed_laws(job, &part->pool, most, laws);
  return laws;
}

double exact_tails(struct job *job, const struct part parts[2], size_t drawn, const double *split,
                   double low, double high) {
  const size_t most[2] = {size_min(drawn, (size_t)parts[0].pool.total),
                          size_min(drawn, (size_t)parts[1].pool.total)};
  job_stage(job, 0, 0.5);
  const struct law *first = laws_of(job, &parts[0], most[0]);
  job_stage(job, 0.5, 1);
  const struct law *second = laws_of(job, &parts[1], most[1]);
  double chance = 0;
  for (size_t j = drawn - most[1]; j <= most[0]; j++) {
    const struct law a = first[j], b = second[drawn - j];
    const struct law minus_a = mirrored(a, 0), minus_b = mirrored(b, 0);
    chance += split[j] * (upper_tail(&a, &b, high) + upper_tail(&minus_a, &minus_b, -low));
    job_poll(job);
  }
  return chance;
}
