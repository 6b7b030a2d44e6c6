/* Fields that the bindings of the test of homogeneity share. */
#ifndef ROCRANK_BIND_HOMOGENEITY_H
#define ROCRANK_BIND_HOMOGENEITY_H

#include "binding.h"
#include "homogeneity/space.h"

/* What R holds for each centre. */
enum { BALL_DOUBLES = sizeof(struct ball) / sizeof(double) };

struct coded_table field_coded_table(SEXP list, const char *name);
struct space field_space(SEXP list, const char *name);

#endif
