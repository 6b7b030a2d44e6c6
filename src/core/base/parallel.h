/* The one parallel loop. Its POSIX threads are made and joined inside each loop, because OpenMP
 * hangs in a forked child and is missing on macOS. Starting a thread costs about 50 microseconds.
 */
#ifndef ROCRANK_BASE_PARALLEL_H
#define ROCRANK_BASE_PARALLEL_H

#include "base/job.h"

enum { MOST_THREADS = 256 };

/* `worker` is below job->threads and picks a task's scratch space. Tasks go to workers in no fixed
 * order, so a result may depend on `index` only. Keep a task well under a second: interrupts are
 * noticed between tasks. */
typedef void task_function(void *context, size_t index, size_t worker);

/* Runs tasks 0 to count - 1. `cost` is the whole loop's, very roughly in nanoseconds: a cheap loop
 * runs serially. */
void parallel_for(struct job *job, size_t count, double cost, task_function *task, void *context);

/* For the host, before it jumps out of a poll: stops and joins the running loop's threads. */
void parallel_halt(struct job *job);

#endif
