/* A job is one call from the host: it owns the scratch memory and the threads.
 *
 * job_alloc(), job_poll() and parallel_for() may never return: on an interrupt or a failed
 * allocation the host jumps out and job_close() frees everything. So core code checks no status
 * and frees only to lower its peak. Call all three from the main thread, never from a task. */
#ifndef ROCRANK_BASE_JOB_H
#define ROCRANK_BASE_JOB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/rounding.h"

struct job;
struct allocation;
struct crew;

struct host {
  void (*poll)(struct job *job);       /* shows progress; jumps out on an interrupt */
  void (*out_of_memory)(double bytes); /* never returns */
};

struct job {
  const struct host *host;
  void *host_data;
  size_t threads; /* tasks get a worker number below this */
  bool avx2;      /* whether the vector paths may run */

  double progress;   /* share of the work done */
  double stage_from; /* the shares between which the next parallel loop moves `progress` */
  double stage_to;

  double last_poll;
  size_t bytes_held;
  struct allocation *allocations;
  struct crew *crew;
};

/* Aligned to 64 bytes; large blocks ask for huge pages. */
void *job_alloc(struct job *job, size_t count, size_t size) __attribute__((returns_nonnull));
void *job_zeros(struct job *job, size_t count, size_t size) __attribute__((returns_nonnull));
void job_free(struct job *job, void *memory);
void job_free_since(struct job *job, void *memory); /* and all that was allocated after it */
void job_close(struct job *job);

/* First touches of fresh memory cost several times less on huge pages. */
void ask_for_huge_pages(void *memory, size_t bytes);

/* Cheap enough to call every few microseconds: it reaches the host 20 times a second. */
void job_poll(struct job *job);

/* Says that the work up to the next call takes progress from one share of the whole to another. */
void job_stage(struct job *job, double from, double to);

static inline size_t size_min(size_t a, size_t b) {
  return a < b ? a : b;
}

static inline size_t size_max(size_t a, size_t b) {
  return a > b ? a : b;
}

static inline size_t divide_up(size_t a, size_t b) {
  return (a + b - 1) / b;
}

#endif
