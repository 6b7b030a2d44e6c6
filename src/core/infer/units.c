/* A unit with a share h of its class's weight pulls the class's mean toward itself, so its residual
 * is too small. If all units vary alike, its square has the expectation 1 - 2h + sum of h^2, in
 * units of their variance, and dividing by that removes the bias (Bell and McCaffrey 2002). */
#include "infer/units.h"

#include <math.h>

static inline size_t class_at(const struct sampled_rows *r, size_t i) {
  return r->class != NULL ? (size_t)r->class[i] - 1 : 0;
}

static inline double or_one(const double *values, size_t i) {
  return values != NULL ? values[i] : 1;
}

static double bessel_factor(double units) {
  return units / fmax(units - 1, 1);
}

/* The root mean square of a cell's weights, and the weight of the rows behind that: the sum of w^3
 * over the sum of w^2. Unequal weights are taken to be gamma, up to Samuelson's bound. */
struct heft {
  double root, typical;
};

static inline struct heft heft_at(const struct sampled_rows *r, size_t i, double per_weight) {
  const double mean = or_one(r->weight, i) * per_weight;
  if (r->square == NULL || r->count[i] <= 1)
    return (struct heft){mean, mean};
  const double square = r->square[i] * per_weight * per_weight;
  const double variance = fmax(square - mean * mean, 0);
  return (struct heft){sqrt(square),
                       mean + fmin(2 * variance / mean, sqrt((r->count[i] - 1) * variance))};
}

/* `squares` is the sum of h^2. */
static inline double expected_square(double h, double squares) {
  const double expected = 1 - 2 * h + squares;
  return squares >= 1 ? 1 : expected > 1e-12 ? expected : 1e-12;
}

struct leverage_sums {
  double per_weight, squares, diagonal, moments[3], greatest;
};

/* Residuals u and v have the covariance k_u + k_v, where k = sum of h^2 / 2 - h, and 1 more if
 * u = v. So Satterthwaite's degrees of freedom take three running sums. With n equal weights they
 * are n - 1. */
static void size_classes(struct job *job, const struct sampled_rows *r, struct class_size *sizes,
                         double *enlargement) {
  for (size_t i = 0; i < r->size; i++) {
    const double weight = or_one(r->weight, i), count = or_one(r->count, i);
    sizes[class_at(r, i)].units += (weight > 0) * count;
    sizes[class_at(r, i)].weight += weight * count;
  }
  struct leverage_sums *sums = job_zeros(job, r->classes, sizeof *sums);
  for (size_t c = 0; c < r->classes; c++)
    sums[c].per_weight = sizes[c].weight > 0 ? 1 / sizes[c].weight : 0;
  for (size_t i = 0; r->weight != NULL && i < r->size; i++) {
    const size_t c = class_at(r, i);
    const double root = heft_at(r, i, sums[c].per_weight).root;
    sums[c].squares += or_one(r->count, i) * root * root;
  }
  for (size_t c = 0; c < r->classes; c++)
    sizes[c].effective = fmin(sizes[c].units, 1 / sums[c].squares);
  for (size_t i = 0; r->weight != NULL && i < r->size; i++) {
    struct leverage_sums *s = sums + class_at(r, i);
    const struct heft heft = heft_at(r, i, s->per_weight);
    const double h = heft.typical, expected = expected_square(h, s->squares),
                 k = s->squares / 2 - h;
    const double factor = 1 / expected, g = or_one(r->count, i) * heft.root * heft.root * factor;
    if (enlargement != NULL)
      enlargement[i] = sqrt(factor);
    s->diagonal += g * h * h * factor * (2 * expected - 1);
    s->moments[0] += g;
    s->moments[1] += g * k;
    s->moments[2] += g * k * k;
    s->greatest = h > s->greatest ? h : s->greatest;
  }
  for (size_t c = 0; c < r->classes; c++) {
    const struct leverage_sums *s = sums + c;
    const double *m = s->moments, spread = s->diagonal + 2 * (m[0] * m[2] + m[1] * m[1]);
    const double df = r->weight != NULL ? s->squares * s->squares / spread : sizes[c].units - 1;
    /* Where one unit is all that there is, the sums cancel to rounding error. */
    sizes[c].df = s->greatest > 0.99 ? 1 : fmax(df, 1);
  }
  job_free(job, sums);
}

/* Also counts each class's rows. */
static struct sampled_rows cluster_cells(struct job *job, const struct sampled_rows *r,
                                         struct class_size *sizes) {
  const size_t size = r->clusters * r->classes;
  double *weight = job_zeros(job, size, sizeof *weight);
  int *class = job_alloc(job, size, sizeof *class);
  for (size_t i = 0; i < size; i++)
    class[i] = i < r->classes ? (int)i + 1 : class[i - r->classes];
  for (size_t i = 0; i < r->size; i++) {
    const double own = or_one(r->weight, i), count = or_one(r->count, i);
    weight[((size_t)r->cluster[i] - 1) * r->classes + class_at(r, i)] += own * count;
    sizes[class_at(r, i)].rows += (own > 0) * count;
  }
  return (struct sampled_rows){size, r->classes, .class = class, .weight = weight};
}

/* A class's share of the variance, if all rows varied alike. */
static double expected_part(const struct class_size *class) {
  return class->units > 0 ? class->reach * fmin(class->reach, 1) / class->effective : 0;
}

void unit_shares(struct job *job, const struct units *u, double *share) {
  double total = 0;
  for (size_t c = 0; c < u->rows.classes; c++)
    total += expected_part(u->classes + c);
  double *rates = job_alloc(job, u->rows.classes, sizeof *rates);
  for (size_t c = 0; c < u->rows.classes; c++)
    rates[c] =
        u->classes[c].units > 0 ? expected_part(u->classes + c) / total / u->classes[c].weight : 0;
  for (size_t unit = 0, i = 0; unit < u->size; unit++) {
    share[unit] = 0;
    for (size_t k = 0; k < u->width; k++, i++)
      share[unit] += rates[class_at(&u->cells, i)] * or_one(u->cells.weight, i);
  }
}

/* Classes that share clusters share their degrees of freedom. */
static double df_of_whole_clusters(struct job *job, const struct units *u) {
  double *share = job_alloc(job, u->size, sizeof *share), cells = 0;
  unit_shares(job, u, share);
  struct class_size whole = {0};
  size_classes(job, &(struct sampled_rows){u->size, 1, .weight = share}, &whole, NULL);
  job_free(job, share);
  for (size_t c = 0; c < u->rows.classes; c++)
    cells += u->classes[c].units;
  return whole.units < cells ? whole.df : INFINITY;
}

struct units units_of(struct job *job, const struct sampled_rows *rows, const double *reach,
                      bool bessel) {
  const bool clustered = rows->cluster != NULL;
  struct units u = {.rows = *rows,
                    .size = clustered ? rows->clusters : rows->size,
                    .width = clustered ? rows->classes : 1,
                    .classes = job_zeros(job, rows->classes, sizeof *u.classes),
                    .shared_df = INFINITY,
                    .bessel = bessel};
  u.cells = clustered ? cluster_cells(job, rows, u.classes) : *rows;
  u.enlargement = u.cells.weight ? job_alloc(job, u.cells.size, sizeof(double)) : NULL;
  size_classes(job, &u.cells, u.classes, u.enlargement);
  for (size_t c = 0; c < rows->classes; c++) {
    u.classes[c].rows = clustered ? u.classes[c].rows : u.classes[c].units;
    u.classes[c].reach = reach[c];
  }
  if (u.width > 1)
    u.shared_df = df_of_whole_clusters(job, &u);
  return u;
}

/* Obuchowski (1997) gives each class's squares the factor of its own number of clusters, and the
 * products between classes that of all the clusters. */
size_t usual_width(const struct units *u) {
  return u->width > 1 && u->bessel ? 1 + u->width : 1;
}

/* One unit in a class says nothing of its spread. Welch's degrees of freedom are not enough alone:
 * a few rows that happen to agree would pass for a class that does not matter. */
void settle_spread(struct spread *s, const struct class_size *classes, size_t count,
                   const double *parts, double shared_df) {
  double expected[2] = {0, 0}, seen[2] = {0, 0};
  s->size = INFINITY;
  for (size_t c = 0; c < count; c++) {
    const struct class_size *class = classes + c;
    if (class->reach == 0)
      continue;
    if (class->units < 2 && class->reach > 1 - 1e-9)
      s->variance = s->corrected = NAN;
    const double part = expected_part(class);
    expected[0] += part;
    expected[1] += part * part / class->df;
    seen[0] += parts[c];
    seen[1] += parts[c] * parts[c] / class->df;
    s->size = fmin(s->size, class->effective / class->reach);
    s->rows += class->rows;
  }
  s->design_df = fmin(expected[0] * expected[0] / expected[1], shared_df);
  s->df = fmin(s->design_df, seen[0] * seen[0] / seen[1]);
}

/* The summed influence of each cell of the clusters, and after those what is added to each. */
static double *cluster_sums(struct job *job, const struct units *u, const double *values,
                            const int *place, const double *added) {
  const struct sampled_rows r = u->rows;
  const size_t width = u->width;
  double *sums = job_zeros(job, u->cells.size + (added != NULL) * u->size, sizeof *sums);
  for (size_t i = 0; i < r.size; i++) {
    const double value = values[place != NULL ? (size_t)place[i] - 1 : i];
    const double mass = or_one(r.weight, i) * or_one(r.count, i);
    sums[((size_t)r.cluster[i] - 1) * width + class_at(&r, i)] += mass > 0 ? mass * value : 0;
  }
  for (size_t i = 0; added != NULL && i < r.size; i++)
    sums[u->cells.size + (size_t)r.cluster[i] - 1] += or_one(r.count, i) * added[i];
  return sums;
}

/* Where only a part of a class can move the estimate, as with a partial area, its residuals are as
 * much too small as those of so few rows. The jackknife's factor makes up for that. */
static double partial_factor(const struct class_size *class) {
  const double part = fmax(class->effective / class->reach, 2);
  return class->reach > 1 ? fmax(bessel_factor(part) / bessel_factor(class->effective), 1) : 1;
}

struct class_factors {
  double per_weight, usual, own, bessel, partial;
};

struct spread sum_by_unit(struct job *job, const struct units *u, const double *values,
                          const int *place, const double *added, const struct unit_values *out) {
  const struct sampled_rows *cells = &u->cells;
  double *sums = u->rows.cluster != NULL ? cluster_sums(job, u, values, place, added) : NULL;
  if (sums != NULL) {
    values = sums;
    place = NULL;
    added = added != NULL ? sums + cells->size : NULL;
  }
  const bool split = usual_width(u) > 1;
  struct class_factors *factors = job_alloc(job, cells->classes, sizeof *factors);
  double *parts = job_zeros(job, cells->classes, sizeof *parts);
  for (size_t c = 0; c < cells->classes; c++) {
    const double own = u->bessel ? bessel_factor(u->classes[c].units) : 1;
    const double usual = split ? bessel_factor((double)u->size) : own;
    factors[c] = (struct class_factors){
        u->classes[c].weight > 0 ? 1 / u->classes[c].weight : 0, sqrt(usual), sqrt(own - usual),
        sqrt(bessel_factor(u->classes[c].units)), partial_factor(u->classes + c)};
  }

  struct spread s = {0};
  for (size_t unit = 0, i = 0; unit < u->size; unit++) {
    const double count = or_one(cells->count, unit), extra = added != NULL ? added[unit] : 0;
    double plain = extra, usual = extra, corrected = extra;
    for (size_t k = 0; k < u->width; k++, i++) {
      const size_t c = class_at(cells, i);
      const struct class_factors *f = factors + c;
      const double share = sums != NULL ? f->per_weight : heft_at(cells, i, f->per_weight).root;
      const double value = values[place != NULL ? (size_t)place[i] - 1 : i];
      const double term = share > 0 ? share * value : 0, own = term * f->own;
      const double enlarged = term * f->partial * (u->enlargement ? u->enlargement[i] : f->bessel);
      plain += term * f->partial;
      usual += term * f->usual;
      corrected += enlarged;
      parts[c] += count * enlarged * enlarged;
      s.variance += own * own;
      if (out != NULL && split)
        out->usual[(1 + k) * u->size + unit] = own;
    }
    s.variance += count * usual * usual;
    s.corrected += count * corrected * corrected;
    if (out != NULL) {
      out->influence[unit] = plain;
      out->usual[unit] = cells->count != NULL ? usual * sqrt(count) : usual;
    }
  }
  settle_spread(&s, u->classes, cells->classes, parts, u->shared_df);
  job_free(job, sums);
  return s;
}
