/* Which axes a histogram rule should cut, how finely, and in what order. */
#ifndef ROCRANK_HISTOGRAM_PICK_H
#define ROCRANK_HISTOGRAM_PICK_H

#include "histogram/grid.h"

enum { MOST_PICKED_STEPS = 64 };

/* What each axis alone would gain at level 2. */
void grid_axis_gains(struct job *job, const struct grid *grid, double *gains);

/* Takes the best step again and again, while it lowers the leave-one-out error. A new axis must
 * lower it by more than the best of so many axes would by chance, and by up to twice that as the
 * cells multiply and chance gains spread wider. No axis goes past `levels`. The first `given` of
 * `steps` are taken as they are. Returns the number of steps, at least 1 if any axis can be cut. */
size_t grid_pick(struct job *job, struct grid *grid, int levels, struct step *steps, size_t given);

#endif
