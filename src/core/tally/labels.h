/* One pass over a label that finds its two values and packs it into bits. */
#ifndef ROCRANK_TALLY_LABELS_H
#define ROCRANK_TALLY_LABELS_H

#include "base/job.h"

/* Values are compared as raw words of 4 or 8 bytes. */
struct label_words {
  const void *values;
  size_t width, size;
};

/* The first row whose value is not that of row 0, or `size` if there is none. */
size_t labels_find_other(const struct label_words *labels);

/* Sets the bit of each row that has the value of row `positive`. Returns false if a row has neither
 * that value nor the one of row `negative`. */
bool labels_pack(struct job *job, const struct label_words *labels, size_t positive,
                 size_t negative, uint64_t *bits);

#endif
