#include "homogeneity/combine.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"

enum { WAVE_VALUES = 1 << 18 };

struct prior group_prior(const struct term *term, const double *scale, size_t first) {
  struct prior prior = {0};
  for (size_t l = first; l < first + term->group; l++)
    prior.varying += scale[l] > 0;
  if (prior.varying > 0 && term->strength > 0) {
    const float variance = (float)term->strength / sqrtf((float)prior.varying);
    prior.slope = variance / (2 + 2 * variance);
    prior.offset = -logf(1 + variance) * (float)prior.varying / 2;
  }
  return prior;
}

/* exp(x) to three digits, which is plenty for a statistic. Past 40 it rises more slowly, and stops
 * at exp(80), so that overwhelming evidence keeps its order without overflow. */
ALWAYS_INLINE void add_exp(floats8 *sum, const floats8 *x) {
  const floats8 past = *x - 40, slowed = *x - FLOATS8_POSITIVE(past) * (63.0F / 64);
  const floats8 over = slowed - 80, under = slowed - FLOATS8_POSITIVE(over) + 80;
  const floats8 power = FLOATS8_POSITIVE(under) * 1.442695F + (127 - 80 * 1.442695F);
  const ints8 whole = __builtin_convertvector(power, ints8);
  const floats8 part = power - __builtin_convertvector(whole, floats8);
  *sum += (floats8)(whole << 23) * (1 + part * (0.6951F + part * (0.2276F + part * 0.0773F)));
}

/* Writes the term's sum over its groups, and returns how many of them vary. */
ALWAYS_INLINE size_t sum_term(const struct term *term, const struct contrasts *c,
                              const double *scale, floats8 *out) {
  const size_t vectors = c->subsets->padded / 8, group = term->group;
  const bool plain = term->strength == 0;
  size_t groups = 0;
  for (size_t first = term->first; first < term->first + term->lanes; first += group) {
    const struct prior prior = group_prior(term, scale, first);
    if (prior.varying == 0)
      continue;
    if (groups++ == 0)
      memset(out, 0, vectors * sizeof *out);
    const floats8 *z = (const floats8 *)c->z + first * vectors;
    for (size_t b = 0; b < vectors; b++) {
      floats8 squares = z[b] * z[b];
      for (size_t l = 1; l < group; l++)
        squares += z[l * vectors + b] * z[l * vectors + b];
      const floats8 log_factor = squares * prior.slope + prior.offset;
      if (plain)
        out[b] += squares;
      else
        add_exp(&out[b], &log_factor);
    }
  }
  return groups;
}

/* Panels are weighed a wave at a time, and added up in order, whatever the threads. */
struct wave {
  const struct term_list *terms;
  struct panel *panels;
  struct contrasts *contrasts;
  bool avx2;
  size_t first;
  float *sums;
  size_t *groups;
  double *learned;
};

ALWAYS_INLINE void weigh_panel(void *context, size_t index, size_t worker) {
  const struct wave *w = context;
  struct contrasts *c = &w->contrasts[worker];
  const size_t padded = c->subsets->padded, models = 1 + c->subsets->fold_count;
  panel_prepare(&w->panels[worker], w->first + index);
  contrasts_compute(c, &w->panels[worker], w->avx2);
  double *learned = w->learned + (w->first + index) * learned_size(models);
  double *scale = learned + (size_t)LEARNED_SCALE * FEATURE_LANES;
  for (size_t l = 0; l < FEATURE_LANES; l++) {
    learned[l] = c->mean.lane[l];
    scale[l] = c->scale.lane[l];
    for (size_t m = 0; m < models; m++)
      learned[learned_size(m) + l] =
          c->z[l * padded + (m == 0 ? 0 : c->subsets->design->permutations + m - 1)];
  }
  for (size_t t = 0, at = index * w->terms->count; t < w->terms->count; t++, at++)
    w->groups[at] = sum_term(&w->terms->term[t], c, scale, (floats8 *)(w->sums + at * padded));
}
VECTOR_TASK(weigh_panel)

static void add_term(const struct term_sums *to, size_t place, const struct term *term,
                     const float *sums, size_t groups) {
  const double each = term->strength > 0 ? term->weight / (double)groups : term->weight;
  double *out = to->sums + place * to->length;
  size_t b = 0;
  typedef float floats2 __attribute__((vector_size(8), aligned(4), may_alias));
  typedef double doubles2 __attribute__((vector_size(16), aligned(8), may_alias));
  for (; b + 2 <= to->length; b += 2)
    *(doubles2 *)(out + b) +=
        each * __builtin_convertvector(*(const floats2 *)(sums + b), doubles2);
  for (; b < to->length; b++)
    out[b] += each * sums[b];
  to->weights[place] += term->weight;
}

void source_statistics(struct job *job, const struct source *source, const struct term_list *terms,
                       struct contrasts *workers, const struct term_sums *rankers,
                       const int *column, const struct term_sums *columns, double *learned) {
  const struct subsets *l = workers->subsets;
  const size_t size = size_min(
      source->panels, size_max(4 * job->threads, WAVE_VALUES / (terms->count * l->padded)));
  struct wave wave = {.terms = terms,
                      .panels = panels_alloc(job, source, job->threads),
                      .contrasts = workers,
                      .avx2 = job->avx2,
                      .sums = job_alloc(job, size * terms->count * l->padded, sizeof(float)),
                      .groups = job_alloc(job, size * terms->count, sizeof(size_t))};
  wave.learned = learned;
  const double cost = 10.0 * (double)(source->rows + l->padded * (l->words + 2));
  const double start = job->stage_from, step = (job->stage_to - start) / (double)source->panels;
  for (; wave.first < source->panels; wave.first += size) {
    const size_t count = size_min(size, source->panels - wave.first);
    job_stage(job, start + step * (double)wave.first, start + step * (double)(wave.first + count));
    parallel_for(job, count, cost * (double)count, weigh_panel_task(job), &wave);
    for (size_t at = 0; at < count * terms->count; at++) {
      const struct term *term = &terms->term[at % terms->count];
      const float *sums = wave.sums + at * l->padded;
      if (wave.groups[at] == 0)
        continue;
      add_term(rankers, term->ranker, term, sums, wave.groups[at]);
      const size_t lane = source->kind == SOURCE_SPARSE ? term->first : 0;
      if (column != NULL && term->of_column)
        add_term(columns, (size_t)column[wave.first + at / terms->count] + lane, term, sums,
                 wave.groups[at]);
    }
  }
  job_free(job, wave.sums);
  job_free(job, wave.panels);
}
