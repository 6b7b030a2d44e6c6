#include "homogeneity/space.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "sort/sort.h"

enum { CHUNK_VALUES = 1 << 16 };

static size_t chunk_rows(size_t width) {
  return size_max(64, CHUNK_VALUES / size_max(width, 1));
}

void space_place(struct job *job, const struct coded_table *table, const int *column,
                 const double *readings, size_t width, float *points) {
  for (size_t from = 0; from < table->rows; from += chunk_rows(width)) {
    const size_t to = size_min(from + chunk_rows(width), table->rows);
    for (size_t k = 0; k < width; k++) {
      const uint8_t *codes = table->codes + (size_t)column[k] * table->rows;
      for (size_t i = from; i < to; i++)
        points[i * width + k] = (float)readings[k * CODES + codes[i]];
    }
    job_poll(job);
  }
}

struct mapping {
  const struct space *space;
  const floats8 *matrix; /* eight columns at a time */
  size_t width;
  float *points;
};

ALWAYS_INLINE void map_chunk(void *context, size_t chunk, size_t worker) {
  (void)worker;
  const struct mapping *m = context;
  const size_t width = m->space->width, from = chunk * chunk_rows(width);
  for (size_t i = from; i < size_min(from + chunk_rows(width), m->space->rows); i++)
    for (size_t j = 0; j < m->width; j += 8) {
      /* Four sums, so that one addition need not wait for the last. */
      floats8 parts[4] = {{0}};
      const floats8 *column = m->matrix + j / 8 * width;
      const float *point = m->space->points + i * width;
      for (size_t k = 0; k < width; k += 4) {
        UNROLLED
        for (size_t p = 0; p < 4; p++)
          if (k + p < width)
            parts[p] += column[k + p] * point[k + p];
      }
      const floats8 sum = (parts[0] + parts[1]) + (parts[2] + parts[3]);
      for (size_t l = 0; l < size_min(8, m->width - j); l++)
        m->points[i * m->width + j + l] = sum[l];
    }
}
VECTOR_TASK(map_chunk)

void space_map(struct job *job, const struct space *space, const double *matrix, size_t width,
               float *points) {
  floats8 *packed = job_zeros(job, divide_up(width, 8) * space->width, sizeof *packed);
  for (size_t j = 0; j < width; j++)
    for (size_t k = 0; k < space->width; k++)
      packed[j / 8 * space->width + k][j % 8] = (float)matrix[j * space->width + k];
  struct mapping mapping = {space, packed, width, NULL};
  mapping.points = points;
  parallel_for(job, divide_up(space->rows, chunk_rows(space->width)),
               (double)(space->rows * space->width * width) / 8, map_chunk_task(job), &mapping);
  job_free(job, packed);
}

struct multiplying {
  const struct space *a, *b;
  double *sums;
};

/* Eight axes of `a` against each of `b`. A chunk is short enough to sum in single precision. */
ALWAYS_INLINE void multiply_axes(void *context, size_t index, size_t worker) {
  (void)worker;
  enum { ROWS = 256 };
  const struct multiplying *m = context;
  const struct space a = *m->a, b = *m->b;
  for (size_t from = 0; from < a.rows; from += ROWS)
    for (size_t j = 0; j < b.width; j += 8) {
      floats8 sums[8] = {{0}};
      for (size_t i = from; i < size_min(from + ROWS, a.rows); i++) {
        const floats8 run = *(const floats8 *)(a.points + i * a.width + 8 * index);
        UNROLLED
        for (size_t k = 0; k < 8; k++)
          sums[k] += run * b.points[i * b.width + j + k];
      }
      for (size_t k = 0; k < size_min(8, b.width - j); k++)
        for (size_t l = 0; l < size_min(8, a.width - 8 * index); l++)
          m->sums[(j + k) * a.width + 8 * index + l] += sums[k][l];
    }
}
VECTOR_TASK(multiply_axes)

void space_products(struct job *job, const struct space *a, const struct space *b, double *sums) {
  struct multiplying multiplying = {a, b, memset(sums, 0, a->width * b->width * sizeof *sums)};
  parallel_for(job, divide_up(a->width, 8), (double)(a->rows * a->width * b->width) / 8,
               multiply_axes_task(job), &multiplying);
}

void space_radii(const struct space *space, double *radii) {
  for (size_t i = 0; i < space->rows; i++) {
    const float *point = space->points + i * space->width;
    double squares = 0;
    for (size_t k = 0; k < space->width; k++)
      squares += point[k] * point[k];
    radii[i] = sqrt(squares);
  }
}

struct reaching {
  const struct space *space;
  const int *probes, *ranks;
  size_t probe_count;
  floats8 *vectors; /* for each worker: the centres, then their distances */
  uint64_t *keys;   /* for each worker: twice the probes */
  double *centres;
  struct ball *balls;
};

static double closeness(const struct ball *ball, size_t scale, double distance) {
  const double rise = (ball->reach[scale] - distance) * ball->slope[scale];
  return rise < 0 ? 0 : rise > 1 ? 1 : rise;
}

/* A reach lies just past the ties at its rank, so that repeated rows fall inside it. */
static void read_ball(const uint64_t *sorted, size_t size, const int *ranks, struct ball *ball) {
  const double nearest = double_of_key(sorted[size_min(2, size - 1)]);
  for (size_t s = 0; s < BALL_SCALES; s++) {
    size_t at = (size_t)ranks[s];
    while (at + 1 < size && sorted[at] == sorted[ranks[s]])
      at++;
    ball->reach[s] = double_of_key(sorted[at]);
    ball->slope[s] = ball->reach[s] - nearest > 1e-20 ? 1 / (ball->reach[s] - nearest) : 0;
  }
  double products = 0, squares = 0;
  for (size_t i = 0; i <= (size_t)ranks[RING_SCALE + 1]; i++) {
    const double inner = closeness(ball, RING_SCALE, double_of_key(sorted[i]));
    const double outer = closeness(ball, RING_SCALE + 1, double_of_key(sorted[i]));
    products += inner * inner * outer;
    squares += outer * outer;
  }
  ball->surround = squares > 0 ? products / squares : 0;
}

static void average_nearest(const struct reaching *r, const floats8 *distances, size_t lane,
                            double reach, double *centre) {
  const size_t width = r->space->width;
  for (size_t i = 0, count = 0; i < r->probe_count; i++) {
    if (distances[i][lane] > reach)
      continue;
    count++;
    for (size_t k = 0; k < width; k++)
      centre[k] += (r->space->points[(size_t)r->probes[i] * width + k] - centre[k]) / (double)count;
  }
}

ALWAYS_INLINE void reach_panel(void *context, size_t panel, size_t worker) {
  const struct reaching *r = context;
  const size_t size = r->probe_count, width = r->space->width;
  double *centres = r->centres + panel * BALL_CENTRES * width;
  floats8 *gathered = r->vectors + worker * (width + size), *distances = gathered + width;
  uint64_t *keys = r->keys + worker * 2 * size;
  for (size_t pass = 0; pass < 2; pass++) {
    gather_centres(centres, width, gathered);
    for (size_t i = 0; i < size; i++)
      squared_distances(r->space, (size_t)r->probes[i], gathered, &distances[i]);
    for (size_t l = 0; l < BALL_CENTRES; l++) {
      for (size_t i = 0; i < size; i++)
        keys[i] = key_of_double(distances[i][l]);
      sort_keys(keys, keys + size, size);
      if (pass == 0)
        average_nearest(r, distances, l, double_of_key(keys[size_min(4, size - 1)]),
                        centres + l * width);
      else
        read_ball(keys, size, r->ranks, &r->balls[panel * BALL_CENTRES + l]);
    }
  }
}
VECTOR_TASK(reach_panel)

void space_balls(struct job *job, const struct space *space, double *centres, size_t count,
                 const int *probes, size_t probe_count, const int *ranks, struct ball *balls) {
  struct reaching reaching = {
      .space = space,
      .probes = probes,
      .ranks = ranks,
      .probe_count = probe_count,
      .vectors = job_alloc(job, job->threads * (space->width + probe_count), sizeof(floats8)),
      .keys = job_alloc(job, job->threads * 2 * probe_count, sizeof(uint64_t))};
  reaching.centres = centres;
  reaching.balls = balls;
  parallel_for(job, count / BALL_CENTRES, (double)(count * probe_count * (space->width + 80)) / 8,
               reach_panel_task(job), &reaching);
}
