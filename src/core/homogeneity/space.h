/* The pooled rows as points, for the families that look at several columns at once. Single
 * precision is enough, since these only define features: ties and the level do not rest on them. */
#ifndef ROCRANK_HOMOGENEITY_SPACE_H
#define ROCRANK_HOMOGENEITY_SPACE_H

#include "base/lanes.h"
#include "homogeneity/codes.h"

enum { SPACE_SLACK = 8, BALL_CENTRES = 8, BALL_SCALES = 4, RING_SCALE = 2 };

/* Point after point, and then SPACE_SLACK zeros, so that a vector may be read from any place. */
struct space {
  const float *points;
  size_t rows, width;
};

/* Each of `width` axes reads one `column`, through a reading for each of its codes. */
void space_place(struct job *job, const struct coded_table *table, const int *column,
                 const double *readings, size_t width, float *points);

/* Multiplies each point by a matrix of space->width rows and `width` columns. */
void space_map(struct job *job, const struct space *space, const double *matrix, size_t width,
               float *points);

/* Writes the sums of products of two spaces' axes, a->width by b->width. */
void space_products(struct job *job, const struct space *a, const struct space *b, double *sums);

void space_radii(const struct space *space, double *radii);

/* A point's closeness is (reach - squared distance) * slope, kept between 0 and 1. It starts to
 * fall at the centre's near neighbours: in many dimensions they are far from all other points, and
 * would otherwise be the whole ball. A ring sets a ball against what surrounds it: it is the
 * squared closeness less its regression, `surround`, on the closeness in the next wider ball. */
struct ball {
  double reach[BALL_SCALES], slope[BALL_SCALES], surround;
};

/* Moves each of the `centres` to the mean of its nearest five probes or more, so that no centre is
 * a row of the data, and finds the balls around it that hold `ranks` of the `probes`. Centres come
 * BALL_CENTRES at a time. */
void space_balls(struct job *job, const struct space *space, double *centres, size_t count,
                 const int *probes, size_t probe_count, const int *ranks, struct ball *balls);

/* Lays BALL_CENTRES points side by side, an axis a vector. */
static inline void gather_centres(const double *centres, size_t width, floats8 *out) {
  for (size_t l = 0; l < BALL_CENTRES; l++)
    for (size_t k = 0; k < width; k++)
      out[k][l] = (float)centres[l * width + k];
}

ALWAYS_INLINE void squared_distances(const struct space *space, size_t row, const floats8 *centres,
                                     floats8 *out) {
  const float *point = space->points + row * space->width;
  floats8 even = {0}, odd = {0};
  size_t k = 0;
  for (; k + 2 <= space->width; k += 2) {
    const floats8 a = centres[k] - point[k], b = centres[k + 1] - point[k + 1];
    even += a * a;
    odd += b * b;
  }
  if (k < space->width)
    even += (centres[k] - point[k]) * (centres[k] - point[k]);
  *out = even + odd;
}

#endif
