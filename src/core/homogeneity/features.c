#include "homogeneity/features.h"

#include <math.h>
#include <string.h>

enum { DEGREE = 4, LANE_MISSING = 4, LANE_LOW, LANE_HIGH, LANE_MODE, LANE_WAVES, LANE_CELLS = 16 };
static const float TAIL_SHARE = 0.04F, HALF_TURN = 3.14159265F;

struct panel *panels_alloc(struct job *job, const struct source *source, size_t count) {
  struct panel *panels = job_alloc(job, count, sizeof *panels);
  for (size_t k = 0; k < count; k++) {
    panels[k].source = source;
    panels[k].counts[0] = panels[k].counts[1] = NULL;
    panels[k].centres =
        source->kind == SOURCE_BALL ? job_alloc(job, source->space.width, sizeof(floats8)) : NULL;
  }
  return panels;
}

/* The codes that a column's numbers take, and the share of them at each. */
struct support {
  size_t size;
  uint8_t code[CODES];
  float mass[CODES];
};

/* Gram-Schmidt on the first `lanes` of one vector. A lane that adds nothing becomes 0. */
static void orthonormalise(union features *by_code, const struct support *s, size_t v,
                           size_t lanes) {
  floats8 mean = {0}, squares = {0};
  for (size_t k = 0; k < s->size; k++) {
    const floats8 x = by_code[s->code[k]].vector[v];
    mean += x * s->mass[k];
    squares += x * x * s->mass[k];
  }
  for (size_t k = 0; k < s->size; k++)
    by_code[s->code[k]].vector[v] -= mean;
  for (size_t l = 0; l < lanes; l++) {
    floats8 products = {0}, step = {0};
    for (size_t k = 0; k < s->size; k++)
      products += by_code[s->code[k]].vector[v] * (by_code[s->code[k]].vector[v][l] * s->mass[k]);
    const bool adds = l + 1 < s->size && products[l] > 1e-7F * squares[l];
    for (size_t later = l + 1; adds && later < lanes; later++)
      step[later] = products[later] / products[l];
    step[l] = adds ? 1 - 1 / sqrtf(products[l]) : 1;
    for (size_t k = 0; k < s->size; k++)
      by_code[s->code[k]].vector[v] -= step * by_code[s->code[k]].vector[v][l];
  }
}

static void prepare_profile(union features *by_code, const int *counts) {
  struct support support = {0};
  float rows = 0;
  size_t distinct = 0;
  for (size_t code = 0; code < MISSING_CODE; code++) {
    rows += (float)counts[code];
    distinct += counts[code] > 0;
  }
  float shares[CODES];
  code_shares(counts, MISSING_CODE, shares);
  memset(by_code, 0, CODES * sizeof *by_code);
  size_t mode = 0;
  for (size_t code = 0; code < MISSING_CODE; code++) {
    if (counts[code] <= 0)
      continue;
    support.code[support.size] = (uint8_t)code;
    support.mass[support.size++] = (float)counts[code] / rows;
    mode = counts[code] > counts[mode] ? code : mode;
    float *lane = by_code[code].lane;
    lane[0] = ((float)code - CODE_EDGES / 2.0F) / 32;
    for (size_t k = 1; k < DEGREE; k++)
      lane[k] = lane[k - 1] * lane[0];
    float *wave = lane + LANE_WAVES;
    wave[0] = cosf(HALF_TURN * shares[code]);
    for (size_t k = 1; k < 8; k++)
      wave[k] = 2 * wave[0] * wave[k - 1] - (k > 1 ? wave[k - 2] : 1);
    /* A cell is a value if those are few, and else a quantile group. */
    const size_t cell =
        distinct <= VALUE_CELLS ? support.size - 1 : (size_t)(shares[code] * VALUE_CELLS);
    lane[LANE_CELLS + size_min(cell, VALUE_CELLS - 1)] = 1;
  }
  orthonormalise(by_code, &support, 0, DEGREE);
  orthonormalise(by_code, &support, 1, 8);
  for (size_t code = 0; code < MISSING_CODE; code++) {
    by_code[code].lane[LANE_LOW] = (float)(shares[code] < TAIL_SHARE);
    by_code[code].lane[LANE_HIGH] = (float)(shares[code] > 1 - TAIL_SHARE);
  }
  by_code[mode].lane[LANE_MODE] = 1;
  by_code[MISSING_CODE].lane[LANE_MISSING] = 1;
}

static void prepare_levels(union features *by_code, size_t first) {
  memset(by_code, 0, CODES * sizeof *by_code);
  for (size_t l = 0; l < FEATURE_LANES; l++)
    by_code[first + l].lane[l] = 1;
}

/* A lane is the product of the two axes' entries. */
static void prepare_pair(union features *by_code, const int *counts, size_t axis) {
  float shares[CODES];
  code_shares(counts, CODES, shares);
  for (size_t code = 0; code < CODES; code++) {
    if (counts[code] <= 0 && code != MISSING_CODE)
      continue;
    float wave[7][2] = {{0, 1}, {sinf(HALF_TURN * shares[code]), cosf(HALF_TURN * shares[code])}};
    for (size_t k = 2; k < 7; k++)
      for (size_t phase = 0; phase < 2; phase++)
        wave[k][phase] = 2 * wave[1][1] * wave[k - 1][phase] - wave[k - 2][phase];
    for (size_t l = 0; l < LANE_CELLS; l++) {
      by_code[code].lane[l] = (float)((size_t)(4 * shares[code]) == (l >> 2 * axis) % 4);
      by_code[code].lane[LANE_CELLS + l] = wave[3 + l / 4][(l >> axis) & 1];
    }
  }
}

static void prepare_balls(struct panel *b, size_t first) {
  const struct source *source = b->source;
  gather_centres(source->centres + first * source->space.width, source->space.width, b->centres);
  for (size_t l = 0; l < BALL_CENTRES; l++) {
    const struct ball *ball = &source->balls[first + l];
    b->surround[l] = (float)ball->surround;
    for (size_t s = 0; s < BALL_SCALES; s++) {
      b->reach.vector[s][l] = (float)ball->reach[s];
      b->slope.vector[s][l] = (float)ball->slope[s];
    }
  }
}

/* Columns without ties all have the same counts, and so the same features by code. */
static void prepare_column(struct panel *b, size_t axis) {
  const int *counts = b->source->table.counts + (size_t)b->plan[axis] * CODES;
  if (b->counts[axis] != NULL && memcmp(counts, b->counts[axis], CODES * sizeof *counts) == 0)
    return;
  b->counts[axis] = counts;
  if (b->source->kind == SOURCE_PROFILE)
    prepare_profile(b->by_code[0], counts);
  else
    prepare_pair(b->by_code[axis], counts, axis);
}

void panel_prepare(struct panel *b, size_t index) {
  const struct source *s = b->source;
  b->index = index;
  b->plan = s->plan + index * s->plan_size;
  if (s->kind == SOURCE_PROFILE || s->kind == SOURCE_PAIR)
    for (size_t axis = 0; axis < s->plan_size; axis++)
      prepare_column(b, axis);
  else if (s->kind == SOURCE_LEVELS)
    prepare_levels(b->by_code[0], (size_t)b->plan[1]);
  else if (s->kind == SOURCE_BALL)
    prepare_balls(b, (size_t)b->plan[0]);
  else if (s->kind != SOURCE_SPARSE)
    for (size_t l = 0; l < FEATURE_LANES; l++)
      b->keep.lane[l] = (float)((int)(l % 8) < b->plan[l / 8 * RUN_FIELDS + 2]);
}

ALWAYS_INLINE const uint8_t *codes_from(const struct panel *b, size_t k, size_t row) {
  return b->source->table.codes + (size_t)b->plan[k] * b->source->rows + row;
}

ALWAYS_INLINE void fill_by_code(const struct panel *b, size_t from, size_t count,
                                union features *tile) {
  const uint8_t *codes = codes_from(b, 0, from);
  for (size_t i = 0; i < count; i++) {
    const union features *row = &b->by_code[0][codes[i]];
    UNROLLED
    for (size_t v = 0; v < FEATURE_VECTORS; v++)
      tile[i].vector[v] = row->vector[v];
  }
}

ALWAYS_INLINE void fill_pair(const struct panel *b, size_t from, size_t count,
                             union features *tile) {
  const uint8_t *x = codes_from(b, 0, from), *y = codes_from(b, 1, from);
  for (size_t i = 0; i < count; i++) {
    const union features *first = &b->by_code[0][x[i]], *second = &b->by_code[1][y[i]];
    UNROLLED
    for (size_t v = 0; v < FEATURE_VECTORS; v++)
      tile[i].vector[v] = first->vector[v] * second->vector[v];
  }
}

static void fill_sparse(const struct panel *b, size_t from, size_t count, union features *tile) {
  const struct sparse *s = &b->source->sparse;
  const size_t first = (size_t)b->plan[0];
  for (size_t j = first; j < size_min(first + FEATURE_LANES, s->width); j++) {
    size_t at = (size_t)s->start[j];
    const size_t end = (size_t)s->start[j + 1];
    for (size_t high = end; at < high;) {
      const size_t middle = (at + high) / 2;
      if ((size_t)s->row[middle] < from)
        at = middle + 1;
      else
        high = middle;
    }
    for (; at < end && (size_t)s->row[at] - from < count; at++)
      tile[(size_t)s->row[at] - from].lane[j - first] =
          (float)copysign(sqrt(fabs(s->value[at])), s->value[at]);
  }
}

ALWAYS_INLINE void fill_runs(const struct panel *b, size_t from, size_t count,
                             union features *tile) {
  const struct source *s = b->source;
  const size_t width = s->space.width;
  const float *points = s->space.points + from * width;
  for (size_t v = 0; v < FEATURE_VECTORS; v++) {
    const size_t pair = (size_t)b->plan[v * RUN_FIELDS];
    const float *x = points + pair % width, *y = points + pair / width;
    const float *run = points + b->plan[v * RUN_FIELDS + 1];
    for (size_t i = 0, at = 0; i < count; i++, at += width) {
      const float factor = s->kind == SOURCE_PRODUCT  ? x[at]
                           : s->kind == SOURCE_TRIPLE ? x[at] * y[at]
                           : s->radii == NULL         ? 1
                                                      : 1 / ((float)s->radii[from + i] + 1e-6F);
      tile[i].vector[v] = *(const floats8 *)(run + at) * b->keep.vector[v] * factor;
    }
  }
}

ALWAYS_INLINE void fill_balls(const struct panel *b, size_t from, size_t count,
                              union features *tile) {
  const struct space space = b->source->space;
  for (size_t i = 0; i < count; i++) {
    floats8 distances, wider = {0};
    squared_distances(&space, from + i, b->centres, &distances);
    UNROLLED
    for (size_t k = 1; k <= BALL_SCALES; k++) {
      const size_t s = BALL_SCALES - k;
      const floats8 rise = (b->reach.vector[s] - distances) * b->slope.vector[s];
      const floats8 short_of_one = 1 - FLOATS8_POSITIVE(rise);
      const floats8 closeness = 1 - FLOATS8_POSITIVE(short_of_one);
      tile[i].vector[s] = closeness * closeness;
      if (s == RING_SCALE)
        tile[i].vector[s] -= b->surround * wider;
      wider = closeness;
    }
  }
}

ALWAYS_INLINE void fill(const struct panel *b, size_t from, size_t count, union features *tile) {
  const enum source_kind kind = b->source->kind;
  if (kind == SOURCE_PROFILE || kind == SOURCE_LEVELS)
    fill_by_code(b, from, count, tile);
  else if (kind == SOURCE_PAIR)
    fill_pair(b, from, count, tile);
  else if (kind == SOURCE_SPARSE)
    fill_sparse(b, from, count, memset(tile, 0, count * sizeof *tile));
  else if (kind == SOURCE_BALL)
    fill_balls(b, from, count, tile);
  else
    fill_runs(b, from, count, tile);
}

TARGET_AVX2 static void fill_avx2(const struct panel *b, size_t from, size_t count,
                                  union features *tile) {
  fill(b, from, count, tile);
}

void panel_fill(const struct panel *panel, size_t from, size_t count, union features *tile,
                bool avx2) {
  if (avx2)
    fill_avx2(panel, from, count, tile);
  else
    fill(panel, from, count, tile);
}
