/* The best way to part one node of a tree in two: the one with the greatest likelihood ratio. That
 * is a corner of the node's own ROC hull, and unlike the corner that adds most area at once, it
 * also sets apart small pure groups, which deeper splits then build on. */
#ifndef ROCRANK_TREE_SPLIT_H
#define ROCRANK_TREE_SPLIT_H

#include "learn/bins.h"
#include "sort/sort.h"

/* The weight of the negatives, then of the positives. */
struct sides {
  double of[2];
};

static inline double weight_of(struct sides s) {
  return s.of[0] + s.of[1];
}

static inline struct sides sides_plus(struct sides a, struct sides b) {
  return (struct sides){{a.of[0] + b.of[0], a.of[1] + b.of[1]}};
}

static inline struct sides sides_minus(struct sides a, struct sides b) {
  return (struct sides){{a.of[0] - b.of[0], a.of[1] - b.of[1]}};
}

/* What all of a tree's splits share. */
struct split_rules {
  double least;          /* weight of a part */
  const double *x_log_x; /* of the whole numbers below `known` */
  double known;
};

struct split_rules new_split_rules(struct job *job, double least, double total);

struct split {
  double gain;  /* less what chance would gain on this column, so that columns compete fairly */
  double trust; /* the share of the parts' difference that is not chance; 0 if there is no split */
  struct sides left;
  bool missing_left;
  size_t place; /* the last bin of a number that goes left; or how many categories do */
  double prior; /* for categories: the rows that one needs before its own rate is half believed */
  bool rare;    /* it sets a rare special code apart, and goes before any split that does not */
};

/* `bins` has BIN_SLOTS entries. */
struct split split_number(const struct split_rules *rules, struct sides total,
                          const struct sides *bins, size_t cuts);

/* `present` lists the node's categories in `row`, with 0 for missing, and `sums` has their weights.
 * Reorders `present` so that those that go left come first; they are the lighter part. `spare` is
 * as long as `present`. `prior` is that of the root's split on this column, or infinite. */
struct split split_categories(const struct split_rules *rules, struct sides total,
                              const struct sides *sums, struct keyed_row *present, size_t count,
                              struct keyed_row *spare, double prior);

/* The rare category that differs most from the rest, if one clearly does. It then comes first in
 * `present`, and the split is `rare`. */
struct split split_rare_code(const struct split_rules *rules, struct sides total,
                             const struct sides *sums, struct keyed_row *present, size_t count);

#endif
