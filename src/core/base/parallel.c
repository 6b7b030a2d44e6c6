#include "base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

enum { STACK_BYTES = 4 << 20 };
static const double COST_WORTH_A_THREAD = 2e5;

struct member {
  struct crew *crew;
  pthread_t thread;
  size_t worker;
};

struct crew {
  task_function *task;
  void *context;
  size_t count, started;
  atomic_size_t next;
  struct member members[MOST_THREADS];
};

static bool run_next(struct crew *crew, size_t worker) {
  const size_t index = atomic_fetch_add(&crew->next, 1);
  if (index < crew->count)
    crew->task(crew->context, index, worker);
  return index < crew->count;
}

static void *work(void *data) {
  const struct member *member = data;
  while (run_next(member->crew, member->worker))
    continue;
  return NULL;
}

/* A thread that the system refuses is no fault: the others take its tasks. */
static void start(struct crew *crew, size_t helpers) {
  pthread_attr_t attributes;
  if (helpers == 0 || pthread_attr_init(&attributes) != 0)
    return;
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  for (; crew->started < helpers; crew->started++) {
    struct member *member = &crew->members[crew->started];
    member->crew = crew;
    member->worker = crew->started + 1;
    if (pthread_create(&member->thread, &attributes, work, member) != 0)
      break;
  }
  pthread_attr_destroy(&attributes);
}

void parallel_halt(struct job *job) {
  struct crew *crew = job->crew;
  if (crew == NULL)
    return;
  atomic_store(&crew->next, crew->count);
  for (size_t k = 0; k < crew->started; k++)
    pthread_join(crew->members[k].thread, NULL);
  job->crew = NULL;
}

void parallel_for(struct job *job, size_t count, double cost, task_function *task, void *context) {
  if (count == 0)
    return;
  struct crew crew;
  crew.task = task;
  crew.context = context;
  crew.count = count;
  crew.started = 0;
  atomic_init(&crew.next, 0);
  job->crew = &crew;

  if (cost >= COST_WORTH_A_THREAD)
    start(&crew, size_min(size_min(job->threads, count), MOST_THREADS) - 1);
  while (run_next(&crew, 0)) {
    const double done = (double)size_min(atomic_load(&crew.next), count) / (double)count;
    job->progress = job->stage_from + done * (job->stage_to - job->stage_from);
    job_poll(job);
  }
  parallel_halt(job);
}
