#define _DEFAULT_SOURCE /* NOLINT: asks the C library for madvise() */
#include "base/job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };
static const double POLL_SECONDS = 0.05;

/* Sits just before the memory that it describes. */
struct allocation {
  struct allocation *previous, *next;
  void *base;
  size_t bytes;
};

/* A control group without a limit has no such file, or the word "max" in it. */
static bool exceeds_limit_in(const char *path, double bytes) {
  char text[32] = "";
  FILE *file = fopen(path, "r");
  if (file == NULL)
    return false;
  const double limit = fgets(text, sizeof text, file) == NULL ? 0 : strtod(text, NULL);
  (void)fclose(file);
  return limit > 0 && bytes > limit;
}

/* malloc() may promise more than the machine or its container has, and the process is then killed
 * on first use. */
static bool exceeds_machine(double bytes) {
  if (bytes < 1e8)
    return false;
  if (exceeds_limit_in("/sys/fs/cgroup/memory.max", bytes) ||
      exceeds_limit_in("/sys/fs/cgroup/memory/memory.limit_in_bytes", bytes))
    return true;
#ifdef _SC_PHYS_PAGES
  return bytes > (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
#else
  return bytes > (double)(SIZE_MAX / 2);
#endif
}

void ask_for_huge_pages(void *memory, size_t bytes) {
#ifdef MADV_HUGEPAGE
  const size_t skipped = (0 - (uintptr_t)memory) % HUGE_PAGE;
  if (bytes >= skipped + HUGE_PAGE)
    madvise((char *)memory + skipped, (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#else
  (void)memory;
  (void)bytes;
#endif
}

void *job_alloc(struct job *job, size_t count, size_t size) {
  const double total = (double)count * (double)size + (double)job->bytes_held;
  const size_t bytes = count * size;
  const size_t alignment = bytes >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE;
  const size_t rounded = divide_up(bytes, alignment) * alignment;
  const bool refused = (double)count * (double)size >= HUGE_PAGE && exceeds_machine(total);
  char *base = refused ? NULL : malloc(rounded + alignment + sizeof(struct allocation));
  if (base == NULL) {
    job->host->out_of_memory(total);
    __builtin_unreachable();
  }

  char *memory = base + sizeof(struct allocation);
  memory += (alignment - (uintptr_t)memory % alignment) % alignment;
  ask_for_huge_pages(memory, rounded);

  struct allocation *record = (struct allocation *)memory - 1;
  *record = (struct allocation){.next = job->allocations, .base = base, .bytes = bytes};
  if (record->next != NULL)
    record->next->previous = record;
  job->allocations = record;
  job->bytes_held += bytes;
  return memory;
}

void *job_zeros(struct job *job, size_t count, size_t size) {
  return memset(job_alloc(job, count, size), 0, count * size);
}

void job_free(struct job *job, void *memory) {
  if (memory == NULL)
    return;
  const struct allocation *record = (struct allocation *)memory - 1;
  if (record->previous != NULL)
    record->previous->next = record->next;
  else
    job->allocations = record->next;
  if (record->next != NULL)
    record->next->previous = record->previous;
  job->bytes_held -= record->bytes;
  free(record->base);
}

/* The list starts with the newest allocation. */
static void free_newer_than(struct job *job, struct allocation *kept) {
  while (job->allocations != kept) {
    const struct allocation *newest = job->allocations;
    job->allocations = newest->next;
    job->bytes_held -= newest->bytes;
    free(newest->base);
  }
  if (kept != NULL)
    kept->previous = NULL;
}

void job_free_since(struct job *job, void *memory) {
  free_newer_than(job, ((struct allocation *)memory - 1)->next);
}

void job_close(struct job *job) {
  free_newer_than(job, NULL);
}

void job_poll(struct job *job) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  const double seconds = (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
  if (job->last_poll == 0)
    job->last_poll = seconds;
  if (seconds - job->last_poll < POLL_SECONDS)
    return;
  job->last_poll = seconds;
  job->host->poll(job);
}

void job_stage(struct job *job, double from, double to) {
  job->progress = job->stage_from = from;
  job->stage_to = to;
}
