#include "precision.h"

double average_precision(const struct tally *t) {
  double found = 0, alarms = 0, sum = 0;
  for (size_t k = 0; k < t->size; k++) {
    found += t->positive[k];
    alarms += t->negative[k];
    if (found > 0)
      sum += t->positive[k] * (found / (found + alarms));
  }
  return sum / found;
}
