/* The search for a leaf's best split. */
#ifndef ROCRANK_BOOST_SPLIT_H
#define ROCRANK_BOOST_SPLIT_H

#include "base/random.h"
#include "boost/route.h"
#include "learn/bins.h"
#include "learn/training.h"

/* A row's residual (high half, signed) and curvature (low half), as whole numbers in one word. One
 * addition sums both, and the sums are exact, so neither threads nor subtraction change them. */
typedef uint64_t moments;

static inline moments moments_of(int32_t residual, uint32_t curvature) {
  return (uint64_t)(uint32_t)residual << 32 | curvature;
}

static inline int32_t residual_of(moments m) {
  return (int32_t)(uint32_t)(m >> 32);
}

static inline uint32_t curvature_of(moments m) {
  return (uint32_t)m;
}

static const double LEAF_RIDGE = 1, LEAST_CURVATURE = 0.01;

struct base_learner {
  size_t leaves;
  size_t columns_tried; /* drawn afresh for each leaf */
  size_t cuts_tried;    /* in a column, at random between the leaf's least and greatest value */
  const int *monotone;  /* -1, 0 or 1 for each column, or NULL */
};

/* What the search needs besides the leaf. */
struct boost_search {
  struct base_learner learner;
  const struct bins *binned;
  size_t *first_slot; /* of each column in a histogram, and then its size */
  double unit;        /* the weight that a 1 in `moments` stands for */
  uint32_t *columns;  /* in any order */
  struct stream *stream;
};

struct leaf {
  moments total;
  double least, most;       /* limits of its value, which keep the tree monotone */
  moments *histogram;       /* each bin's sum with those of the column's lower bins */
  struct boost_split split; /* the best one found */
  moments staying;
  double gain; /* 0 if there is none */
};

/* The Newton step, within the leaf's limits. */
double leaf_value(const struct boost_search *search, const struct leaf *leaf, moments sum);

void find_split(const struct boost_search *search, struct leaf *leaf);

#endif
