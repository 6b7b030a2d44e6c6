/* R as the host of a job: interrupts and the progress meter. */
#include "base/parallel.h"
#include "base/vector.h"
#include "binding.h"

enum { POLLS_BEFORE_METER = 20 };

struct call {
  struct job job;
  binding *body;
  SEXP request;
  const char *meter;
  size_t polls;
  int meter_width;
};

static SEXP check_interrupt(void *data) {
  struct call *call = data;
  if (call->meter != NULL && ++call->polls >= POLLS_BEFORE_METER) {
    REprintf("\r%s %3.0f%%", call->meter, 100 * call->job.progress);
    call->meter_width = (int)strlen(call->meter) + 5;
  }
  R_CheckUserInterrupt();
  return R_NilValue;
}

/* Threads read the frames that a jump would leave, so they stop first. */
static void halt_on_jump(void *data, Rboolean jump) {
  if (jump)
    parallel_halt(data);
}

static void poll(struct job *job) {
  SEXP token = PROTECT(R_MakeUnwindCont());
  R_UnwindProtect(check_interrupt, job->host_data, halt_on_jump, job, token);
  UNPROTECT(1);
}

static SEXP run_body(void *data) {
  struct call *call = data;
  return call->body(&call->job, call->request);
}

static void finish(void *data, Rboolean jump) {
  (void)jump;
  struct call *call = data;
  job_close(&call->job);
  if (call->meter_width > 0)
    REprintf("\r%*s\r", call->meter_width, "");
}

static bool portable_forced(void) {
  SEXP option = Rf_GetOption1(Rf_install("rocrank.portable"));
  return Rf_isLogical(option) && Rf_asLogical(option) == TRUE;
}

SEXP run_job(binding *body, SEXP request) {
  static const struct host host = {.poll = poll, .out_of_memory = fail_memory};
  /* R looks only once in 1,000 steps, which a few passes over long vectors never reach. */
  R_CheckUserInterrupt();
  struct call call = {.body = body, .request = request};
  call.job = (struct job){.host = &host, .host_data = &call, .threads = 1, .stage_to = 1};
  call.job.avx2 = cpu_has_avx2() && !portable_forced();
  if (field(request, "threads") != R_NilValue)
    call.job.threads = size_max(1, size_min(field_size(request, "threads", INT_MAX), MOST_THREADS));
  SEXP meter = field(request, "progress");
  if (Rf_isString(meter) && Rf_xlength(meter) == 1)
    call.meter = CHAR(STRING_ELT(meter, 0));

  SEXP token = PROTECT(R_MakeUnwindCont());
  SEXP result = R_UnwindProtect(run_body, &call, finish, &call, token);
  UNPROTECT(1);
  return result;
}
