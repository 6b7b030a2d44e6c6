#include "homogeneity/scores.h"

#include <math.h>

#include "base/parallel.h"

enum { SCORED_VALUES = 1 << 14 };

struct scoring {
  const struct panel *panel;
  const struct contrasts *contrasts;
  const struct mixture *mixture;
  union features *gates, *weights; /* of each model */
  size_t chunk;
  bool avx2;
  double *scores;
};

/* How far each lane counts in a model: the most that any of its terms gives it. */
static void learn_model(const struct scoring *s, const struct term_list *terms, size_t model) {
  const struct contrasts *c = s->contrasts;
  const size_t padded = c->subsets->padded;
  const float *z =
      c->z + model + (s->mixture->model != NULL ? c->subsets->design->permutations : 0);
  union features *gates = &s->gates[model];
  *gates = (union features){0};
  for (const struct term *term = terms->term; term < terms->term + terms->count; term++) {
    const float share = (float)s->mixture->shares[term->ranker * s->mixture->models + model];
    const float chance = (float)(s->mixture->odds[term->ranker] * term->weight) *
                         (float)term->group / (float)term->lanes;
    for (size_t first = term->first; share > 0 && first < term->first + term->lanes;
         first += term->group) {
      const struct prior prior = group_prior(term, c, first);
      float squares = 0;
      for (size_t l = first; l < first + term->group; l++)
        squares += z[l * padded] * z[l * padded];
      const float gate =
          term->strength > 0 ? chance / (chance + expf(-prior.slope * squares - prior.offset)) : 1;
      for (size_t l = first; l < first + term->group; l++)
        gates->lane[l] = fmaxf(gates->lane[l], share * gate);
    }
  }
  for (size_t l = 0; l < FEATURE_LANES; l++)
    s->weights[model].lane[l] = gates->lane[l] * z[l * padded];
}

ALWAYS_INLINE void score_tile(const struct scoring *s, const union features *tile, size_t from,
                              size_t count) {
  const struct subsets *subsets = s->contrasts->subsets;
  const struct design *d = subsets->design;
  const int *models = s->mixture->model;
  for (size_t b = 0; b < s->mixture->columns; b++)
    for (size_t i = 0; i < count; i++) {
      const size_t at = b * d->rows + from + i, unit = (size_t)d->unit[from + i];
      const size_t model = models != NULL ? (size_t)models[at] - 1 : b;
      const float own = models != NULL || unit == 0
                            ? 0
                            : (float)subset_has(subsets, b, unit - 1) - subsets->positive_share;
      floats8 sum = {0};
      UNROLLED
      for (size_t v = 0; v < FEATURE_VECTORS; v++) {
        const floats8 x = tile[i].vector[v];
        sum += x * (s->weights[model].vector[v] - s->gates[model].vector[v] * x * own);
      }
      s->scores[at] += FLOATS8_SUM(sum);
    }
}

ALWAYS_INLINE void score_chunk(void *context, size_t index, size_t worker) {
  (void)worker;
  const struct scoring *s = context;
  const size_t to = size_min((index + 1) * s->chunk, s->panel->source->rows);
  union features tile[TILE_ROWS] __attribute__((aligned(32)));
  for (size_t from = index * s->chunk; from < to; from += TILE_ROWS) {
    const size_t count = size_min(TILE_ROWS, to - from);
    panel_fill(s->panel, from, count, tile, s->avx2);
    for (size_t i = 0; i < count; i++)
      for (size_t v = 0; v < FEATURE_VECTORS; v++)
        tile[i].vector[v] =
            (tile[i].vector[v] - s->contrasts->mean.vector[v]) * s->contrasts->scale.vector[v];
    score_tile(s, tile, from, count);
  }
}
VECTOR_TASK(score_chunk)

void source_scores(struct job *job, const struct source *source, const struct term_list *terms,
                   struct contrasts *contrasts, const struct mixture *mixture, double *scores) {
  struct panel *panel = panels_alloc(job, source, 1);
  struct scoring scoring = {.panel = panel,
                            .contrasts = contrasts,
                            .mixture = mixture,
                            .gates = job_alloc(job, mixture->models, sizeof(union features)),
                            .weights = job_alloc(job, mixture->models, sizeof(union features)),
                            .chunk = size_max(TILE_ROWS, SCORED_VALUES / mixture->columns),
                            .avx2 = job->avx2};
  scoring.scores = scores;
  for (size_t index = 0; index < source->panels; index++) {
    panel_prepare(panel, index);
    contrasts_compute(contrasts, panel, job->avx2);
    for (size_t model = 0; model < mixture->models; model++)
      learn_model(&scoring, terms, model);
    parallel_for(job, divide_up(source->rows, scoring.chunk),
                 5.0 * (double)(source->rows * mixture->columns), score_chunk_task(job), &scoring);
  }
}
