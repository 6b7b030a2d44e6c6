/* Features of the pooled rows, made without their labels. Every built-in ranker is a weighted sum
 * of features. A source makes them in panels of FEATURE_LANES, for a few rows at a time, so that
 * no matrix of all rows by all features is ever held. */
#ifndef ROCRANK_HOMOGENEITY_FEATURES_H
#define ROCRANK_HOMOGENEITY_FEATURES_H

#include "homogeneity/space.h"

enum { FEATURE_LANES = 32, FEATURE_VECTORS = FEATURE_LANES / 8, TILE_ROWS = 64 };

union features {
  floats8 vector[FEATURE_VECTORS];
  float lane[FEATURE_LANES];
};

/* What a panel's plan holds, and what its lanes are:
 * PROFILE  A column of numbers. 0-3: orthonormal polynomials of the normal score; 4: missing;
 *          5, 6: the tails; 7: the commonest value; 8-15: cosines of the rank; 16-31: value cells.
 * LEVELS   A column, and the first of the 32 codes that the lanes indicate.
 * PAIR     Two columns. 0-15: the cells of their quartiles. Then each 4 lanes are the products of
 *          a sine and a cosine of each one's rank, and so hold a chequered pattern of one size,
 *          wherever it starts.
 * SPARSE   The first of 32 columns of a sparse matrix. A lane is the signed square root of one.
 * LINEAR   Four runs of axes, each as (unused, first, count). Divided by `radii`, if given.
 * PRODUCT  Four runs, each as (axis, first, count): that axis times each axis of the run.
 * TRIPLE   The same with two axes a and b, given as a + b * width.
 * BALL     The first of BALL_CENTRES centres. A lane is the squared closeness to one of them, at
 *          one of BALL_SCALES. At RING_SCALE it is a ring: see `struct ball`. */
enum source_kind {
  SOURCE_PROFILE,
  SOURCE_LEVELS,
  SOURCE_PAIR,
  SOURCE_SPARSE,
  SOURCE_LINEAR,
  SOURCE_PRODUCT,
  SOURCE_TRIPLE,
  SOURCE_BALL
};

enum { RUN_FIELDS = 3 };

/* In compressed columns, as the Matrix package holds it. */
struct sparse {
  const int *start, *row;
  const double *value;
  size_t width;
};

struct source {
  enum source_kind kind;
  size_t rows, panels, plan_size;
  const int *plan;
  struct coded_table table;
  struct space space;
  struct sparse sparse;
  const double *radii, *centres;
  const double *emphasis; /* NULL, or a factor for the contrast of each lane of each panel */
  const struct ball *balls;
};

/* What a panel works out once, before its rows. */
struct panel {
  const struct source *source;
  size_t index;
  const int *plan;
  union features by_code[2][CODES];
  const int *counts[2]; /* from which each was made */
  union features keep, reach, slope;
  floats8 surround;
  floats8 *centres;
};

struct panel *panels_alloc(struct job *job, const struct source *source, size_t count);
void panel_prepare(struct panel *panel, size_t index);

/* Writes the features of `count` rows, TILE_ROWS at most, from row `from` on. */
void panel_fill(const struct panel *panel, size_t from, size_t count, union features *tile,
                bool avx2);

#endif
