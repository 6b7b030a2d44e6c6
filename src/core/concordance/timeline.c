#include "concordance/timeline.h"

#include "sort/order.h"

enum { ROWS_A_POLL = 1 << 16, ROWS_AHEAD = 16 };

static size_t block_of(const struct timed_scores *input, size_t row) {
  return input->block == NULL ? 0 : (size_t)input->block[row] - 1;
}

static struct keyed_row *ascending(struct job *job, const struct scores *values,
                                   const uint64_t *events) {
  const struct pilot pilot = pilot_of_scores(job, values);
  return order_rows(job, values, events, &pilot).rows;
}

/* Each row's rank, or NULL if a score is missing. Counts each block's `ranks`. */
static uint32_t *rank_scores(struct job *job, const struct timed_scores *input, uint32_t *ranks) {
  struct keyed_row *sorted = ascending(job, &input->scores, input->events);
  if (sorted == NULL)
    return NULL;
  const size_t size = input->times.size;
  uint32_t *rank = job_alloc(job, size, sizeof *rank);
  uint64_t *last_key = job_zeros(job, input->blocks, sizeof *last_key);
  for (size_t k = 0; k < size; k++) {
    if (k % ROWS_A_POLL == 0)
      job_poll(job);
    const size_t ahead = size_min(k + ROWS_AHEAD, size - 1);
    __builtin_prefetch(rank + sorted[input->lower ? size - 1 - ahead : ahead].row / 2, 1);
    const struct keyed_row at = sorted[input->lower ? size - 1 - k : k];
    const size_t block = block_of(input, at.row / 2);
    ranks[block] += ranks[block] == 0 || at.key != last_key[block];
    last_key[block] = at.key;
    rank[at.row / 2] = ranks[block] - 1;
  }
  job_free(job, sorted);
  return rank;
}

static uint32_t *block_starts(struct job *job, const struct timed_scores *input) {
  uint32_t *starts = job_zeros(job, input->blocks + 1, sizeof *starts);
  if (input->block == NULL)
    starts[1] = (uint32_t)input->times.size;
  for (size_t row = 0; input->block != NULL && row < input->times.size; row++)
    starts[input->block[row]]++;
  for (size_t block = 0; block < input->blocks; block++)
    starts[block + 1] += starts[block];
  return starts;
}

/* Where a block's next row goes, and the end of the last run of tied times that it had a row in. */
struct block_cursor {
  uint32_t place, last_run;
};

struct timeline timeline_of(struct job *job, const struct timed_scores *input) {
  const size_t size = input->times.size;
  struct timeline line = {.ranks = job_zeros(job, input->blocks, sizeof *line.ranks)};
  uint32_t *rank = input->scores.values == NULL ? job_zeros(job, size, sizeof *rank)
                                                : rank_scores(job, input, line.ranks);
  struct keyed_row *sorted = rank == NULL ? NULL : ascending(job, &input->times, input->events);
  if (sorted == NULL)
    return line;
  line.starts = block_starts(job, input);
  line.rows = job_alloc(job, size, sizeof *line.rows);
  line.kinds = job_alloc(job, size, sizeof *line.kinds);
  struct block_cursor *cursors = job_alloc(job, input->blocks, sizeof *cursors);
  for (size_t block = 0; block < input->blocks; block++)
    cursors[block] = (struct block_cursor){line.starts[block], 0};

  for (size_t from = 0, to = 0; from < size; from = to) {
    if (from % ROWS_A_POLL == 0)
      job_poll(job);
    __builtin_prefetch(rank + sorted[size_min(from + ROWS_AHEAD, size - 1)].row / 2);
    /* Moves the events of this time to its front. */
    for (size_t events = from; to < size && sorted[to].key == sorted[from].key; to++) {
      const uint64_t row = sorted[to].row;
      sorted[to].row = sorted[events].row;
      sorted[events].row = row;
      events += row & 1;
    }
    for (size_t k = from; k < to; k++) {
      const uint32_t row = (uint32_t)(sorted[k].row / 2), event = sorted[k].row & 1;
      struct block_cursor *cursor = cursors + block_of(input, row);
      line.kinds[cursor->place] = (uint8_t)(event * (FIRST_OF_STEP + (cursor->last_run == to)));
      line.rows[cursor->place++] = (struct timed_row){row, rank[row]};
      cursor->last_run = (uint32_t)to;
    }
  }
  job_free(job, sorted);
  job_free(job, rank);
  return line;
}
