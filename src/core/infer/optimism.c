#include "infer/optimism.h"

#include <math.h>
#include <string.h>

#include "base/random.h"

enum { WORD = 64 };

/* One class at each cut: its rate in all the rows, and what a half adds to that. */
struct rates {
  double *all, *excess;
  double *spread; /* a part's share of the class that one random bit moves */
  int *bits;      /* one a row; past a word's worth their sum is normal in any case */
};

static struct rates rates_of(struct job *job, const struct class_parts *parts, const double *weight,
                             size_t size, double total) {
  const struct rates r = {
      job_zeros(job, size + 1, sizeof(double)), job_zeros(job, size + 1, sizeof(double)),
      job_zeros(job, parts->size, sizeof(double)), job_zeros(job, parts->size, sizeof(int))};
  running_shares(weight, size, r.all);
  for (size_t i = 0; i < parts->size; i++) {
    r.bits[i] = (int)fmin(fmax(parts->rows[i], 1), WORD);
    r.spread[i] = sqrt(parts->squares[i] / r.bits[i]) / total;
  }
  return r;
}

/* A row's weight is doubled or dropped. The rate is linearised, so a half may lack a class. */
static void draw_half(const struct rates *r, const struct class_parts *parts, size_t size,
                      size_t replicate) {
  memset(r->excess, 0, (size + 1) * sizeof(double));
  for (size_t i = 0; i < parts->size; i++) {
    const uint64_t word = stream_for(replicate + 1, (uint64_t)parts->unit[i]).counter;
    const uint64_t halves = word >> (WORD - r->bits[i]);
    const int kept = r->bits[i] == 1 ? (int)halves : __builtin_popcountll(halves);
    r->excess[parts->place[i]] += r->spread[i] * (2 * kept - r->bits[i]);
  }
  for (size_t k = 1; k <= size; k++)
    r->excess[k] += r->excess[k - 1];
  const double total = r->excess[size];
  for (size_t k = 1; k <= size; k++)
    r->excess[k] -= r->all[k] * total;
}

/* Of equally good cuts, the strictest. */
static size_t best_cut(const struct choice *c, const struct rates *tpr, const struct rates *fpr) {
  const double tolerance = 1e-12 * c->reward * c->penalty;
  size_t best = 0;
  double most = 0;
  for (size_t k = 1; k <= c->tally->size; k++) {
    const double gain =
        c->reward * (tpr->all[k] + tpr->excess[k]) - c->penalty * (fpr->all[k] + fpr->excess[k]);
    if (gain > most + tolerance) {
      most = gain;
      best = k;
    }
  }
  return best;
}

struct optimism half_sample_optimism(struct job *job, const struct choice *choice, double *cuts) {
  const struct tally *t = choice->tally;
  const struct rates tpr =
      rates_of(job, &choice->positive, t->positive, t->size, t->total_positive);
  const struct rates fpr =
      rates_of(job, &choice->negative, t->negative, t->size, t->total_negative);
  struct optimism mean = {0, 0};
  for (size_t replicate = 0; replicate < choice->replicates; replicate++) {
    job_poll(job);
    draw_half(&tpr, &choice->positive, t->size, replicate);
    draw_half(&fpr, &choice->negative, t->size, replicate);
    const size_t cut = best_cut(choice, &tpr, &fpr);
    cuts[replicate] = (double)cut;
    /* The excess at a fixed cut has a mean of 0, and taking it away removes most of the noise. */
    mean.tpr += (tpr.excess[cut] - tpr.excess[choice->chosen]) / (double)choice->replicates;
    mean.fpr += (fpr.excess[cut] - fpr.excess[choice->chosen]) / (double)choice->replicates;
  }
  return mean;
}
