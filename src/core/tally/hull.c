#include "tally/hull.h"

size_t hull_runs(struct job *job, const struct tally *t, size_t *ends) {
  struct run {
    double positive, negative;
  } *stack = job_alloc(job, t->size, sizeof *stack);
  size_t runs = 0;
  for (size_t k = 0; k < t->size; k++) {
    struct run run = {t->positive[k], t->negative[k]};
    while (runs > 0 &&
           run.positive * stack[runs - 1].negative >= stack[runs - 1].positive * run.negative) {
      runs--;
      run.positive += stack[runs].positive;
      run.negative += stack[runs].negative;
    }
    stack[runs] = run;
    ends[runs++] = k + 1;
  }
  return runs;
}
