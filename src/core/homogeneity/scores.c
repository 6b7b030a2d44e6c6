#include "homogeneity/combine.h"

#include <math.h>

#include "base/parallel.h"

enum { CHUNK_ROWS = 64 * TILE_ROWS };

struct scoring {
  const struct panel *panel;
  const struct mixture *mixture;
  union features mean, *weights; /* of each model */
  bool avx2;
  double *scores;
};

/* A lane counts as much as the term that gives it the most. */
static union features model_weights(const struct mixture *m, const struct term_list *terms,
                                    const double *learned, size_t model) {
  const double *scale = learned + (size_t)LEARNED_SCALE * FEATURE_LANES;
  const double *z = learned + learned_size(model);
  union features weights = {0};
  for (const struct term *term = terms->term; term < terms->term + terms->count; term++) {
    const float share = (float)m->shares[term->ranker * m->models + model];
    const float chance =
        (float)(m->odds[term->ranker] * term->weight) * (float)term->group / (float)term->lanes;
    for (size_t first = term->first; share > 0 && first < term->first + term->lanes;
         first += term->group) {
      const struct prior prior = group_prior(term, scale, first);
      float squares = 0;
      for (size_t l = first; l < first + term->group; l++)
        squares += (float)(z[l] * z[l]);
      const float gate =
          term->strength > 0 ? chance / (chance + expf(-prior.slope * squares - prior.offset)) : 1;
      for (size_t l = first; l < first + term->group; l++)
        weights.lane[l] = share * gate > weights.lane[l] ? share * gate : weights.lane[l];
    }
  }
  for (size_t l = 0; l < FEATURE_LANES; l++)
    weights.lane[l] *= (float)(z[l] * scale[l]);
  return weights;
}

ALWAYS_INLINE void score_chunk(void *context, size_t index, size_t worker) {
  (void)worker;
  const struct scoring *s = context;
  const size_t rows = s->panel->source->rows, to = size_min((index + 1) * CHUNK_ROWS, rows);
  union features tile[TILE_ROWS] __attribute__((aligned(32)));
  for (size_t from = index * CHUNK_ROWS; from < to; from += TILE_ROWS) {
    const size_t count = size_min(TILE_ROWS, to - from);
    panel_fill(s->panel, from, count, tile, s->avx2);
    for (size_t i = 0; i < count; i++)
      for (size_t at = from + i; at < rows * s->mixture->columns; at += rows) {
        const union features *weights = &s->weights[s->mixture->model[at] - 1];
        floats8 sum = {0};
        UNROLLED
        for (size_t v = 0; v < FEATURE_VECTORS; v++)
          sum += (tile[i].vector[v] - s->mean.vector[v]) * weights->vector[v];
        s->scores[at] += FLOATS8_SUM(sum);
      }
  }
}
VECTOR_TASK(score_chunk)

void source_scores(struct job *job, const struct source *source, const struct term_list *terms,
                   const double *learned, const struct mixture *mixture, double *scores) {
  struct panel *panel = panels_alloc(job, source, 1);
  struct scoring scoring = {.panel = panel,
                            .mixture = mixture,
                            .weights = job_alloc(job, mixture->models, sizeof(union features)),
                            .avx2 = job->avx2};
  scoring.scores = scores;
  for (size_t index = 0; index < source->panels; index++) {
    panel_prepare(panel, index);
    for (size_t l = 0; l < FEATURE_LANES; l++)
      scoring.mean.lane[l] = (float)learned[l];
    for (size_t model = 0; model < mixture->models; model++)
      scoring.weights[model] = model_weights(mixture, terms, learned, model);
    parallel_for(job, divide_up(source->rows, CHUNK_ROWS),
                 5.0 * (double)(source->rows * mixture->columns), score_chunk_task(job), &scoring);
    learned += learned_size(mixture->models);
  }
}
