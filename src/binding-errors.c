/* Errors raised from C, as conditions of class rocrank_error. */
#include <stdarg.h>
#include <stdio.h>

#include "binding.h"

void fail(const char *format, ...) {
  char message[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments); /* NOLINT: va_start() is just above */
  va_end(arguments);
  SEXP package = PROTECT(R_FindNamespace(PROTECT(Rf_mkString("rocrank"))));
  SEXP text = PROTECT(Rf_mkString(message));
  Rf_eval(PROTECT(Rf_lang2(Rf_install("abort"), text)), package);
  Rf_error("%s", message);
}

void fail_memory(double bytes) {
  fail("This needs at least %.3g GB of memory, which is not available. Use fewer rows, columns or "
       "replicates.",
       bytes / 1e9);
}

void fail_field(const char *name) {
  fail("The object is damaged: its part `%s` has the wrong type, length or values. Make it again "
       "from the data.",
       name);
}
