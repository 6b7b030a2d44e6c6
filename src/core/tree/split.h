/* The best way to part one node of a tree in two: the one with the greatest likelihood ratio. That
 * is a corner of the node's own ROC hull, and unlike the corner that adds most area at once, it
 * also sets apart small pure groups, which deeper splits then build on. */
#ifndef ROCRANK_TREE_SPLIT_H
#define ROCRANK_TREE_SPLIT_H

#include "learn/bins.h"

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

/* Categories are put in the order of their rates once for a whole tree, and are then cut as a
 * number's bins are (Wright and Koenig 2019). A node may order a few of them again. */
struct tree_column {
  size_t bins;   /* besides the missing one */
  double trust;  /* the share of the differences between its bins that the ordering did not make */
  bool category; /* the lighter part then goes left, so that unseen categories follow the other */
  bool codes;    /* its categories are special codes, and a rare one may be set apart */
};

struct bin_set {
  uint8_t bits[BIN_SLOTS / 8];
};

static inline bool has_bin(const struct bin_set *set, size_t bin) {
  return set->bits[bin / 8] >> bin % 8 & 1;
}

/* A split that parts nothing has a `left` of no weight. */
struct split {
  double gain; /* less what chance would gain on this column, so that columns compete fairly */
  struct sides left;
  bool rare; /* it sets a rare special code apart, and goes before any split that does not */
};

/* It may find none whose gain is under `to_beat`. Writes the bins that go left, unless `set` is
 * NULL. */
struct split best_split(const struct split_rules *rules, struct sides total,
                        const struct sides *bins, struct tree_column column, double to_beat,
                        struct bin_set *set);

#endif
