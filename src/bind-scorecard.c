/* Scorecards: see R/ranker-scorecard-fit.R for the request. */
#include "binding-training.h"
#include "scorecard/scorecard.h"

static struct card_column field_column(SEXP list, const struct column *codes, size_t rows) {
  struct card_column column = {.cell = codes->code,
                               .cells = field_length(list, "shares"),
                               .share = field_finite(list, "shares", ANY_LENGTH),
                               .trend = *field_ints_within(list, "trend", 1, FALLING, AUTOMATIC),
                               .fixed = field_flag(list, "fixed"),
                               .forced = field_flag(list, "forced")};
  column.ordinary = field_size(list, "ordinary", column.cells);
  bool valid = column.cell != NULL && column.ordinary > 0 && codes->levels <= column.cells;
  for (size_t i = 0; valid && i < rows; i++)
    valid = column.cell[i] > 0;
  if (!valid)
    fail_field("columns");
  if (field(list, "positions") != R_NilValue) {
    column.position = field_finite(list, "positions", column.ordinary);
    column.toll = field_finite(list, "tolls", column.ordinary);
  }
  return column;
}

SEXP bind_scorecard_fit(struct job *job, SEXP request) {
  struct card_plan plan = {
      .data = field_training(job, request, "data"),
      .limits = {.most = size_max(1, field_size(request, "max_bins", MOST_BINS)),
                 .min_share = field_number(request, "min_share"),
                 .bin_price = field_number(request, "bin_price"),
                 .column_price = field_number(request, "column_price")},
      .base = *field_finite(request, "base", 1)};
  if (field(request, "emphasis") != R_NilValue)
    plan.emphasis = field_phi_grid(job, request, "emphasis");
  const struct table *table = &plan.data.table;
  SEXP given = field_of_type(request, "columns", VECSXP, table->width);
  struct card_column *columns = job_alloc(job, table->width, sizeof *columns);
  size_t cells = 0;
  for (size_t j = 0; j < table->width; j++) {
    columns[j] = field_column(VECTOR_ELT(given, (R_xlen_t)j), &table->columns[j], table->rows);
    cells += columns[j].cells;
  }
  if (cells == 0)
    fail_field("columns");
  plan.columns = columns;
  SEXP result = PROTECT(new_result((const char *[]){"values", "trends", "held_out", ""}));
  struct scorecard card = {add_doubles(result, 0, cells), add_ints(result, 1, table->width), NULL};
  if (plan.data.held_folds > 0) {
    card.held_out = add_doubles(result, 2, table->rows);
    for (size_t i = 0; i < table->rows; i++)
      card.held_out[i] = NA_REAL;
  }
  fit_scorecard(job, &plan, &card);
  UNPROTECT(1);
  return result;
}
