#include "scorecard/scorecard.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"

enum stage { CURVES, STEPS, DONE };
enum { SHORT_SWEEPS = 4, CURVE_SWEEPS = 16, STEP_SWEEPS = 4 };
enum { RANK_CELLS = 512, RANK_CELLS_PER_LOGIT = 16, VALUES_IN_A_TASK = 1 << 24 };

/* A sweep that moves less log-likelihood than this is the last of its stage. */
static const double SETTLED = 0.02;

/* Newton's step overshoots where a cell's rate is far from its present one. */
static const double LONGEST_STEP = 1.5;

/* An empty cell keeps its value, by this much curvature. */
static const double LEAST_CURVATURE = 1e-6;

/* Odds are kept, not their logs, so that a step needs no exp() for each row. */
struct card_row {
  double odds, target, weight;
};

struct card_model {
  const struct card_plan *plan;
  size_t index; /* of the fold that it does not see */
  enum stage stage;
  size_t sweep, column;
  double *values, *column_values;
  enum trend *trends;
  double moved; /* in this sweep, in log-likelihood */
  struct scale_weights prior, votes;
  struct card_row *rows;
  struct parabola *cells, *spare_cells;
  double *proposal, *scratch;
  struct step_space *space;
};

static inline size_t rank_cell(const struct card_plan *plan, double odds) {
  const double place = (log(odds) - plan->base) * RANK_CELLS_PER_LOGIT + RANK_CELLS / 2.0;
  return (size_t)fmin(fmax(place, 0), RANK_CELLS - 1);
}

static inline double seen_weight(const struct card_model *m, size_t row) {
  return is_held_out(&m->plan->data, m->index, row) ? 0 : row_weight(&m->plan->data, row);
}

static void emphasise(struct card_model *m) {
  const struct card_plan *plan = m->plan;
  double cells[RANK_CELLS] = {0}, total = 0, below = 0;
  for (size_t i = 0; i < plan->data.table.rows; i++) {
    cells[rank_cell(plan, m->rows[i].odds)] += seen_weight(m, i);
    total += seen_weight(m, i);
  }
  for (size_t c = 0; c < RANK_CELLS; c++) {
    const double share = cells[c] / total;
    cells[c] = phi_grid_mean(&plan->emphasis, below, below + share);
    below += share;
  }
  for (size_t i = 0; i < plan->data.table.rows; i++)
    m->rows[i].weight = seen_weight(m, i) * cells[rank_cell(plan, m->rows[i].odds)];
}

/* One pass over the rows multiplies their odds by the `factors` of the column that moved last, and
 * sums the cells of the next. */
static void sum_cells(struct card_model *m, const struct card_column *moved,
                      const struct card_column *next) {
  struct parabola *cells = m->cells;
  struct card_row *rows = m->rows;
  const double *factors = m->scratch;
  for (size_t k = 0; k < next->cells; k++)
    cells[k] = (struct parabola){LEAST_CURVATURE, 0};
  for (size_t i = 0; i < m->plan->data.table.rows; i++) {
    if (moved != NULL)
      rows[i].odds *= factors[moved->cell[i] - 1];
    const double q = 1 / (1 + rows[i].odds), p = 1 - q;
    const struct parabola row = {rows[i].weight * p * q, rows[i].weight * (rows[i].target - p)};
    struct parabola *cell = &cells[next->cell[i] - 1];
    *cell = (struct parabola){cell->curvature + row.curvature, cell->pull + row.pull};
  }
}

/* Moves the column's values to the proposal, and leaves their factors in `scratch`. */
static void accept(struct card_model *m, const struct card_column *column) {
  for (size_t k = 0; k < column->cells; k++) {
    const double step = m->proposal[k] - m->column_values[k];
    m->moved += m->cells[k].curvature * step * step / 2;
    m->column_values[k] = m->proposal[k];
    m->scratch[k] = exp(step);
  }
}

static struct parabola *peaked_at(struct card_model *m, const double *values, size_t count) {
  for (size_t k = 0; k < count; k++)
    m->spare_cells[k] = (struct parabola){m->cells[k].curvature, m->cells[k].curvature * values[k]};
  return m->spare_cells;
}

/* Early steps are short, so that the first of two like columns does not take all their credit. */
static void propose_curve(struct card_model *m, const struct card_column *column) {
  const enum trend trend = m->trends[m->column];
  double *curve = m->proposal;
  fit_curve(column, m->cells, m->column_values, &m->prior, &m->votes, m->scratch, curve);
  if (trend == RISING || trend == FALLING) {
    impose_trend(peaked_at(m, curve, column->ordinary), column->ordinary, trend, m->space);
    for (size_t k = 0; k < column->ordinary; k++)
      curve[k] = parabola_peak(m->spare_cells[k]);
  }
  const double rate = fmin((double)(m->sweep + 1) / SHORT_SWEEPS, 1);
  for (size_t k = 0; k < column->cells; k++) {
    const double step = rate * (curve[k] - m->column_values[k]);
    curve[k] = m->column_values[k] + fmin(fmax(step, -LONGEST_STEP), LONGEST_STEP);
  }
}

/* The data allow a trend if it costs the curve no more than chance would, or a small share. */
static enum trend allowed_trend(struct card_model *m, const struct card_column *column) {
  const size_t count = column->ordinary;
  const double *curve = m->column_values;
  const double rising = impose_trend(peaked_at(m, curve, count), count, RISING, m->space);
  const double falling = impose_trend(peaked_at(m, curve, count), count, FALLING, m->space);
  if (fmin(rising, falling) > 2 + 0.02 * fmax(rising, falling))
    return FREE;
  return rising <= falling ? RISING : FALLING;
}

static void propose_steps(struct card_model *m, const struct card_column *column) {
  if (m->trends[m->column] == AUTOMATIC)
    m->trends[m->column] = allowed_trend(m, column);
  for (size_t k = 0; k < column->cells; k++) {
    const double step = parabola_peak(m->cells[k]) - m->column_values[k];
    m->cells[k].pull = m->cells[k].curvature *
                       (m->column_values[k] + fmin(fmax(step, -LONGEST_STEP), LONGEST_STEP));
  }
  fit_steps(column, m->trends[m->column], &m->plan->limits, m->cells, m->space, m->proposal);
}

static void end_sweep(struct card_model *m) {
  const struct card_column *last = &m->plan->columns[m->column - 1];
  sum_cells(m, last, last);
  m->sweep++;
  if (m->stage == CURVES) {
    m->prior = prior_from_votes(&m->votes);
    m->votes = (struct scale_weights){0};
    if (m->plan->emphasis.value != NULL)
      emphasise(m);
  }
  const bool settled = m->sweep > SHORT_SWEEPS + 1 && m->moved < SETTLED;
  if (settled || m->sweep == (m->stage == CURVES ? CURVE_SWEEPS : STEP_SWEEPS)) {
    m->stage = m->stage == CURVES ? STEPS : DONE;
    m->sweep = 0;
    for (size_t i = 0; i < m->plan->data.table.rows; i++)
      m->rows[i].target = 1 - 1 / (1 + m->rows[i].odds);
  }
  m->column = 0;
  m->column_values = m->values;
  m->moved = 0;
}

/* Takes a model some columns further, and returns so that an interrupt can be noticed. */
static void advance(void *context, size_t index, size_t worker) {
  (void)worker;
  struct card_model *m = (struct card_model *)context + index;
  const struct table *table = &m->plan->data.table;
  for (size_t work = 0; m->stage != DONE && work < VALUES_IN_A_TASK;) {
    const struct card_column *column = &m->plan->columns[m->column];
    sum_cells(m, m->column > 0 ? column - 1 : NULL, column);
    for (size_t k = 0; k < column->cells; k++)
      m->cells[k].pull += m->cells[k].curvature * m->column_values[k];
    (m->stage == CURVES ? propose_curve : propose_steps)(m, column);
    accept(m, column);
    work += table->rows + 100 * column->cells;
    m->column_values += column->cells;
    if (++m->column == table->width)
      end_sweep(m);
  }
}

static struct card_model new_model(struct job *job, const struct card_plan *plan, size_t index) {
  const struct table *table = &plan->data.table;
  struct card_model m = {.plan = plan, .index = index};
  size_t widest = 0, all = 0;
  m.trends = job_alloc(job, table->width, sizeof *m.trends);
  for (size_t j = 0; j < table->width; j++) {
    widest = size_max(widest, plan->columns[j].cells);
    all += plan->columns[j].cells;
    m.trends[j] = plan->columns[j].trend;
  }
  m.column_values = m.values = job_zeros(job, all, sizeof *m.values);
  m.prior = prior_from_votes(&m.votes);
  m.cells = job_alloc(job, widest, sizeof *m.cells);
  m.spare_cells = job_alloc(job, widest, sizeof *m.spare_cells);
  m.proposal = job_alloc(job, widest, sizeof *m.proposal);
  m.scratch = job_alloc(job, widest * CURVE_SCRATCH, sizeof *m.scratch);
  m.space = step_space_for(job, widest, plan->limits.most);
  m.rows = job_alloc(job, table->rows, sizeof *m.rows);
  const double odds = exp(plan->base);
  for (size_t i = 0; i < table->rows; i++)
    m.rows[i] = (struct card_row){odds, bit_at(plan->data.positive, i), seen_weight(&m, i)};
  return m;
}

/* The last model sees every row. */
void fit_scorecard(struct job *job, const struct card_plan *plan, struct scorecard *result) {
  const struct table *table = &plan->data.table;
  const size_t count = plan->data.held_folds + 1;
  struct card_model *models = job_alloc(job, count, sizeof *models);
  for (size_t m = 0; m < count; m++)
    models[m] = new_model(job, plan, m);
  for (size_t done = 0, round = 0; done < count; round++) {
    job_stage(job, (double)round / (double)(round + 10),
              (double)(round + 1) / (double)(round + 11));
    parallel_for(job, count, 4.0 * VALUES_IN_A_TASK, advance, models);
    while (done < count && models[done].stage == DONE)
      done++;
  }
  const struct card_model *whole = &models[count - 1];
  for (size_t j = 0, at = 0; j < table->width; at += plan->columns[j++].cells) {
    memcpy(result->values + at, whole->values + at, plan->columns[j].cells * sizeof(double));
    result->trends[j] = whole->trends[j];
  }
  for (size_t i = 0; result->held_out != NULL && i < table->rows; i++)
    if ((size_t)plan->data.fold[i] < count)
      result->held_out[i] = log(models[plan->data.fold[i] - 1].rows[i].odds);
}
