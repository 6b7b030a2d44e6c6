/* What R's own connections cannot do for a file: report every failed write; clean up after a
 * signal; and join two files' lines without making a string of each. */
#define _POSIX_C_SOURCE 200809L // NOLINT: the name is the standard's
#define _FILE_OFFSET_BITS 64    // NOLINT: Windows has a 32-bit off_t without it

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <unistd.h>

#include "binding.h"

static const char *field_path(SEXP request) {
  return R_ExpandFileName(
      Rf_translateChar(STRING_ELT(field_of_type(request, "path", STRSXP, 1), 0)));
}

/* The system's words for an error, or NULL for none. */
static SEXP fault_text(int error) {
  return error ? Rf_mkString(strerror(error)) : R_NilValue;
}

#ifdef _WIN32
#include <io.h>
#define fsync _commit
#else
static char draft[4096];

static void remove_draft(int number) {
  unlink(draft);
  (void)signal(number, SIG_DFL);
  (void)raise(number);
}
#endif

/* Until it is called with no `path`, a signal that ends the process first removes that file. Only
 * signals that would end it are taken over. Ignoring SIGXFSZ turns a limit on the size of files
 * into an ordinary failed write. */
SEXP bind_watch_draft(struct job *job, SEXP request) {
  (void)job, (void)request;
#ifndef _WIN32
  static const int signals[] = {SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGXFSZ};
  static bool watched[sizeof signals / sizeof *signals];
  const char *path = Rf_isNull(field(request, "path")) ? NULL : field_path(request);
  if (path && strlen(path) < sizeof draft)
    memcpy(draft, path, strlen(path) + 1);
  for (size_t k = 0; k < sizeof signals / sizeof *signals; k++) {
    struct sigaction action;
    if (watched[k])
      (void)signal(signals[k], SIG_DFL);
    watched[k] = path && sigaction(signals[k], NULL, &action) == 0 && action.sa_handler == SIG_DFL;
    if (watched[k])
      (void)signal(signals[k], signals[k] == SIGXFSZ ? SIG_IGN : remove_draft);
  }
#endif
  return R_NilValue;
}

/* Many writers say nothing when their last bytes did not fit. A file cut short in that way cannot
 * take one more byte either, so one is tried, and taken off again. */
SEXP bind_seal_draft(struct job *job, SEXP request) {
  (void)job;
  const int file = open(field_path(request), O_WRONLY);
  if (file < 0)
    return fault_text(errno);
  const off_t size = lseek(file, 0, SEEK_END);
  const bool whole = write(file, "", 1) == 1 && ftruncate(file, size) == 0;
  int error = whole && (fsync(file) == 0 || errno == EINVAL) ? 0 : errno;
  if (close(file) != 0 && !error)
    error = errno;
  R_CheckUserInterrupt();
  return fault_text(error);
}

SEXP bind_write_output(struct job *job, SEXP request) {
  (void)job;
  SEXP bytes = field_of_type(request, "bytes", RAWSXP, ANY_LENGTH);
  const size_t size = (size_t)XLENGTH(bytes), most = 1 << 20;
#ifdef _WIN32
  (void)_setmode(STDOUT_FILENO, _O_BINARY); /* Text mode would write a line feed as two bytes. */
#endif
  for (size_t done = 0; done < size;) {
    const unsigned part = (unsigned)(size - done < most ? size - done : most);
    const ssize_t written = write(STDOUT_FILENO, RAW(bytes) + done, part);
    if (written < 0 && errno != EINTR)
      return fault_text(errno);
    done += written < 0 ? 0 : (size_t)written;
    R_CheckUserInterrupt();
  }
  return R_NilValue;
}

static bool ends_line(Rbyte byte) {
  return byte == '\n' || byte == '\r';
}

/* As the command `paste`: each line of `left` that is not empty, then `sep` and a line of `right`.
 * NULL unless both have just so many `lines`. */
SEXP bind_paste_lines(struct job *job, SEXP request) {
  (void)job;
  SEXP left = field_of_type(request, "left", RAWSXP, ANY_LENGTH);
  SEXP right = field_of_type(request, "right", RAWSXP, ANY_LENGTH);
  const Rbyte sep = RAW(field_of_type(request, "sep", RAWSXP, 1))[0];
  size_t lines = field_size(request, "lines", INT_MAX);
  const Rbyte *a = RAW(left), *const a_end = a + XLENGTH(left);
  const Rbyte *b = RAW(right), *const b_end = b + XLENGTH(right);
  SEXP pasted = PROTECT(Rf_allocVector(RAWSXP, XLENGTH(left) + XLENGTH(right) + 1));
  Rbyte *out = RAW(pasted);
  for (; lines > 0 && a < a_end && b < b_end && !ends_line(*a); lines--) {
    for (; a < a_end && !ends_line(*a); a++)
      if (*a != 0) // The reader passes over such padding too.
        *out++ = *a;
    while (a < a_end && ends_line(*a))
      a++;
    *out++ = sep;
    do
      *out++ = *b++;
    while (b < b_end && out[-1] != '\n');
  }
  const bool paired = lines == 0 && a == a_end && b == b_end;
  pasted = paired ? Rf_xlengthgets(pasted, out - RAW(pasted)) : R_NilValue;
  UNPROTECT(1);
  return pasted;
}
