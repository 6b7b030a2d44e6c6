#include "concordance/censoring.h"

void censoring_curve(const struct timeline *line, size_t blocks, const double *mass,
                     struct censoring_steps steps, double *weight) {
  for (size_t b = 0; b < blocks; b++) {
    double after = 0, inverse = 1;
    for (size_t k = line->starts[b + 1]; k-- > line->starts[b];) {
      const double own = mass == NULL ? 1 : mass[line->rows[k].row];
      const double censored = line->kinds[k] == CENSORED;
      steps.odds[k] = after > 0 ? censored * own / after : 0;
      after += own;
      steps.per_risk[k] = censored / after;
    }
    for (size_t k = line->starts[b]; k < line->starts[b + 1]; k++) {
      weight[line->rows[k].row] = inverse;
      inverse *= 1 + steps.odds[k];
    }
  }
}

static bool starts_block(const struct censoring_places *places, size_t k) {
  return places->block != NULL && k > 0 && places->block[k] != places->block[k - 1];
}

/* More mass at a censored row raises the weights of all the rows after it. More mass at any row
 * lowers them, for each censoring that it outlives. */
void censoring_influence(struct job *job, const struct censoring_places *places, double *values) {
  double *raised = job_alloc(job, places->size, sizeof *raised);
  double later = 0, lowered = 0;
  for (size_t k = places->size; k-- > 0;) {
    later += values[places->row[k] - 1];
    raised[k] = later * places->per_risk[k];
    if (starts_block(places, k))
      later = 0;
  }
  for (size_t k = 0; k < places->size; k++) {
    if (starts_block(places, k))
      lowered = 0;
    values[places->row[k] - 1] = raised[k] - lowered;
    lowered += raised[k] * places->odds[k];
  }
}
