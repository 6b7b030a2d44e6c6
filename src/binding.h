/* What every binding shares. A binding is
 *
 *   SEXP bind_NAME(struct job *job, SEXP request)
 *
 * in a file src/bind-*.c, and R calls it as .Call(C_NAME, list(field = value, ...)). `make
 * generate` registers it in init.c. Two fields are read for it: `threads` (else 1), and `progress`,
 * the words beside the progress meter (else no meter). */
#ifndef ROCRANK_BINDING_H
#define ROCRANK_BINDING_H

#define R_NO_REMAP
#define STRICT_R_HEADERS
#include <R.h>
#include <Rinternals.h>

#include "base/job.h"
#include "base/table.h"
#include "infer/design.h"
#include "sort/keys.h"
#include "tally/labels.h"
#include "tally/phi.h"
#include "tally/tally.h"

typedef SEXP binding(struct job *job, SEXP request);

/* Runs a binding, and closes its job however it ends. */
SEXP run_job(binding *body, SEXP request);

/* Raises a rocrank_error. */
void fail(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));

/* Raises the error for a field that the package's own R code cannot have made. */
void fail_field(const char *name) __attribute__((noreturn));

void fail_memory(double bytes) __attribute__((noreturn));

/* Fields of a named list: a request, a tally or a model. Each checks the type and the length. */
#define ANY_LENGTH SIZE_MAX
SEXP field(SEXP list, const char *name); /* NULL if absent */
size_t field_length(SEXP list, const char *name);
SEXP field_of_type(SEXP list, const char *name, int type, size_t length);
const double *field_doubles(SEXP list, const char *name, size_t length);
const double *field_doubles_or_null(SEXP list, const char *name, size_t length);
const int *field_ints(SEXP list, const char *name, size_t length); /* integer or logical */
const int *field_ints_within(SEXP list, const char *name, size_t length, int least, int most);
double field_number(SEXP list, const char *name);            /* one number, not NaN */
size_t field_size(SEXP list, const char *name, size_t most); /* one whole number from 0 to most */
bool field_flag(SEXP list, const char *name);                /* false if absent */
size_t field_choice(SEXP list, const char *name, const char *const *choices); /* NULL ends them */

/* Fields that hold one of the package's own structures. */
uint64_t field_key(SEXP list, const char *name); /* from draw_key() */
const uint64_t *field_bits(SEXP list, const char *name, size_t rows);
struct scores field_scores(SEXP list, const char *name);
struct scores scores_of(SEXP value, const char *name);
struct scores *field_columns(struct job *job, SEXP list, const char *name, size_t rows,
                             size_t *width);
struct label_words field_labels(SEXP list, const char *name);
struct tally field_tally(SEXP list, const char *name);
struct design field_design(SEXP list, const char *name); /* sizes, positives, key */
struct phi field_phi(SEXP list, const char *name);
struct table field_table(struct job *job, SEXP list, const char *name); /* from encode() */

/* As Rf_allocVector(), but a failure is a rocrank_error. */
SEXP new_vector(SEXPTYPE type, size_t length);
SEXP new_zeros(size_t length); /* doubles */

/* A result is a named list: protect it, then add fields, which it protects. "" ends the names. */
SEXP new_result(const char **names);
SEXP add_vector(SEXP result, size_t index, SEXPTYPE type, size_t length);
double *add_doubles(SEXP result, size_t index, size_t length);
int *add_ints(SEXP result, size_t index, size_t length);

#endif
