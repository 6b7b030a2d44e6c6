#include "homogeneity/tails.h"

#include <math.h>

#include "sort/sort.h"

static double reciprocal(double minus_log_p) {
  return minus_log_p <= 0 ? 1 : exp(minus_log_p < 600 ? minus_log_p : 600);
}

/* Through Wilson and Hilferty's cube root, and Lin's (1989) approximation of the normal tail.
 * Correlated features make a sum more skewed than the chi-squared law of its mean and variance, but
 * never more than a single square. */
static void gamma_tails(const double *x, size_t size, size_t fitted, double cap, double least_scale,
                        double *out) {
  double mean = 0, variance = 0;
  for (size_t i = 0; i < fitted; i++)
    mean += (x[i] < cap ? x[i] : cap) / (double)fitted;
  for (size_t i = 0; i < fitted; i++) {
    const double deviation = (x[i] < cap ? x[i] : cap) - mean;
    variance += deviation * deviation / (double)fitted;
  }
  const double scale = fmax(sqrt(variance), least_scale), skew = fmin(2.6 * scale / mean, sqrt(8));
  for (size_t i = 0; i < size; i++) {
    const double z = (cbrt(1 + (x[i] - mean) / scale * skew / 2) - 1) * 6 / skew + skew / 6;
    out[i] = reciprocal(0.693 + z * (0.717 + (z > 0 ? 0.416 * z : 0)));
  }
}

/* Fitted to the top quarter. Below that, the p-value rises as fast, up to 1. */
static void exponential_tails(const double *x, size_t size, size_t fitted, double cap,
                              double least_scale, uint64_t *keys, double *out) {
  for (size_t i = 0; i < fitted; i++)
    keys[i] = key_of_double(x[i] < cap ? x[i] : cap);
  sort_keys(keys, keys + fitted, fitted);
  const size_t above = divide_up(fitted, 4);
  const double edge = double_of_key(keys[fitted - above - 1]);
  double excess = 0;
  for (size_t i = fitted - above; i < fitted; i++)
    excess += double_of_key(keys[i]) - edge;
  const double scale = fmax(excess / (double)above, least_scale);
  for (size_t i = 0; i < size; i++)
    out[i] = reciprocal(log(4) + (x[i] - edge) / scale);
}

void reciprocal_tails(const double *x, size_t size, size_t fitted, bool is_squares, uint64_t *keys,
                      double *out) {
  double least = INFINITY, most = -INFINITY, second = -INFINITY;
  for (size_t i = 0; i < fitted; i++) {
    least = x[i] < least ? x[i] : least;
    second = x[i] > most ? most : x[i] > second ? x[i] : second;
    most = x[i] > most ? x[i] : most;
  }
  if (!(most - least > 1e-4 * (1 + fabs(most))))
    for (size_t i = 0; i < size; i++)
      out[i] = 1;
  else if (is_squares)
    gamma_tails(x, size, fitted, second, (most - least) / 500, out);
  else
    exponential_tails(x, size, fitted, second, (most - least) / 500, keys, out);
}
