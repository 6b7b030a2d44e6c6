/* Scores are rounded into cells, and the weight in each cell is counted by label. Ranks,
 * derivatives and the held-out W all come from those counts, so a round needs no sort, and no exp()
 * for each row. Weights are summed as whole ticks, which makes the order of the shards immaterial.
 */
#include "boost/fold-model.h"

#include <math.h>
#include <string.h>

enum { CELLS = 2048, CELLS_PER_LOGIT = 64, STATES = 2 * CELLS };
static const double ALL_TICKS = 0x1p60, MOMENT_ROOM = 0x1p30, MOST_RATE = 0.4;

struct cell_counts {
  size_t first, last;        /* the cells in use */
  int64_t ticks[2 * STATES]; /* of the held-out rows by state, and then of the seen rows */
};

/* What the logistic loss makes of a cell's score. */
struct cell_loss {
  double logit, prob, complement, of_negative;
};

struct scoring {
  struct fold_model *model;
  const struct grower *grower;
  const double *values; /* to add for each leaf */
};

static void score_shard(void *context, size_t shard, size_t worker) {
  const struct scoring *s = context;
  const struct fold_model *m = s->model;
  struct cell_counts *counts = &m->worker_counts[worker];
  const double *weights = m->plan->data.weights, *values = s->values, per = m->ticks_per_weight;
  const double offset = CELLS / 2.0 - m->plan->base * CELLS_PER_LOGIT;
  const uint8_t *leaf_of_row = s->grower->leaf_of_row;
  double *scores = m->scores;
  uint16_t *states = m->state;
  const int64_t tick = (int64_t)per;
  size_t first = counts->first, last = counts->last;
  const size_t end = size_min((shard + 1) * SHARD_WORDS, s->grower->words);
  for (size_t word = shard * SHARD_WORDS; word < end; word++) {
    uint64_t positive = m->plan->data.positive[word], seen = m->seen[word];
    const size_t to = size_min((word + 1) * WORD_ROWS, m->plan->data.table.rows);
    for (size_t i = word * WORD_ROWS; i < to; i++, positive >>= 1, seen >>= 1) {
      scores[i] += values[leaf_of_row[i]];
      const double place = scores[i] * CELLS_PER_LOGIT + offset, past = place > 0 ? place : 0;
      const size_t cell = (size_t)(int)(past < CELLS - 1 ? past : CELLS - 1);
      const size_t state = 2 * cell + (positive & 1);
      states[i] = (uint16_t)state;
      counts->ticks[(seen & 1) * STATES + state] +=
          weights ? (int64_t)(weights[i] * per) + 1 : tick;
      first = size_min(first, cell);
      last = size_max(last, cell);
    }
  }
  counts->first = first;
  counts->last = last;
}

static void clear_counts(struct cell_counts *counts) {
  for (size_t part = 0; part < 2 && counts->first <= counts->last; part++)
    memset(counts->ticks + part * STATES + 2 * counts->first, 0,
           2 * (counts->last - counts->first + 1) * sizeof *counts->ticks);
  counts->first = CELLS;
  counts->last = 0;
}

static void take_counts(struct fold_model *m, const struct grower *grower, const double *values) {
  for (size_t worker = 0; worker < grower->workers; worker++)
    clear_counts(&m->worker_counts[worker]);
  each_shard(grower, 3.0 * (double)m->plan->data.table.rows, score_shard,
             &(struct scoring){m, grower, values});
  struct cell_counts *sum = m->worker_counts;
  for (size_t worker = 1; worker < grower->workers; worker++) {
    const struct cell_counts *counts = &m->worker_counts[worker];
    for (size_t k = 0; k < sizeof sum->ticks / sizeof *sum->ticks; k++)
      sum->ticks[k] += counts->ticks[k];
    sum->first = size_min(sum->first, counts->first);
    sum->last = size_max(sum->last, counts->last);
  }
}

struct occupied {
  size_t count;
  double weight;
};

/* Lists the cells that hold seen rows, or held-out ones, with their weights. */
static struct occupied read_counts(const struct fold_model *m, bool seen) {
  const struct cell_counts *counts = m->worker_counts;
  const int64_t *ticks = counts->ticks + (seen ? STATES : 0);
  const double weight = 1 / m->ticks_per_weight;
  size_t count = 0;
  for (size_t c = counts->first, last = counts->last; c <= last; c++) {
    m->cell_numbers[count] = (uint16_t)c;
    count += (ticks[2 * c] | ticks[2 * c + 1]) != 0;
  }
  int64_t total = 0;
  for (size_t k = 0; k < count; k++) {
    const int64_t *own = ticks + 2 * (size_t)m->cell_numbers[k];
    m->cells[k] = (struct phi_cell){{(double)own[0] * weight, (double)own[1] * weight}};
    total += own[0] + own[1];
  }
  return (struct occupied){count, (double)total * weight};
}

/* The AUC's emphasis is flat, and then left out. */
static inline double emphasis_of(const struct fold_model *m, double below, double weight,
                                 double total) {
  const struct phi_grid *emphasis = &m->plan->emphasis;
  return emphasis->steps == 1 ? 1
                              : phi_grid_mean(emphasis, below / total, (below + weight) / total);
}

static bool are_in_order(const struct phi_cell *cells, size_t count) {
  bool met_positive = false;
  for (size_t c = 0; c < count; c++) {
    met_positive |= cells[c].of[1] > 0;
    if (met_positive && cells[c].of[0] > 0)
      return false;
  }
  return true;
}

static struct performance judge(const struct fold_model *m) {
  const struct occupied held = read_counts(m, false);
  double loss = 0, below = 0;
  for (size_t k = 0; k < held.count; k++) {
    const struct cell_loss *at = &m->losses[m->cell_numbers[k]];
    const double weight = m->cells[k].of[0] + m->cells[k].of[1];
    loss += emphasis_of(m, below, weight, held.weight) *
            (weight * at->of_negative - m->cells[k].of[1] * at->logit);
    below += weight;
  }
  return (struct performance){cells_w(&m->plan->phi, m->cells, held.count),
                              held.count > 0 ? loss / held.weight : 0,
                              are_in_order(m->cells, held.count)};
}

/* Returns the unit of the moments, chosen so that no sum of them overflows. */
static double set_derivatives(struct fold_model *m) {
  const struct occupied seen = read_counts(m, true);
  double below = 0, extent = 0;
  for (size_t k = 0; k < seen.count; k++) {
    const struct cell_loss *at = &m->losses[m->cell_numbers[k]];
    const struct phi_cell cell = m->cells[k];
    const double weight = cell.of[0] + cell.of[1];
    const double emphasis = emphasis_of(m, below, weight, seen.weight);
    m->cells[k] = (struct phi_cell){{emphasis * at->prob, emphasis * at->complement}};
    extent += cell.of[0] * m->cells[k].of[0] + cell.of[1] * m->cells[k].of[1];
    below += weight;
  }

  /* A curvature is less than its residual's size, so the residuals' extent bounds both sums. */
  const double scale = extent > 0 ? MOMENT_ROOM / extent : 1;
  for (size_t k = 0; k < seen.count; k++) {
    const size_t c = m->cell_numbers[k];
    const double *size = m->cells[k].of, curvature = size[0] * m->losses[c].complement * scale;
    for (size_t side = 0; side < 2; side++) {
      /* An empty state's derivatives are never read, and might not fit. */
      const double held = m->worker_counts->ticks[STATES + 2 * c + side] != 0;
      const struct derivatives d = {(side ? size[1] : -size[0]) * scale * held, curvature * held};
      if (m->plan->data.weights == NULL)
        m->rounded[2 * c + side] = round_moments(d, 1);
      else
        m->of_state[2 * c + side] = d;
    }
  }
  return 1 / scale;
}

void add_tree(struct fold_model *m, struct grower *grower) {
  const struct boosting *plan = m->plan;
  grower->search.binned = m->bins;
  grower->positive = plan->data.positive;
  grower->search.stream = &m->stream;
  grower->search.unit = set_derivatives(m);
  grower->gradient = (struct gradient){m->state, plan->data.weights, m->of_state, m->rounded};
  for (size_t word = 0; word < grower->words; word++) {
    const uint64_t half = plan->bagged ? stream_next(&m->stream) : UINT64_MAX;
    grower->bag[word] = m->seen[word] & (plan->bagged ? half | stream_next(&m->stream) : half);
  }
  struct boost_tree *tree = &m->trees[m->rounds];
  grow_boost_tree(grower, tree);
  /* A signal that lasts for many rounds is strong enough for longer steps. */
  const double growth = 1 + plan->rate_growth * (double)m->rounds;
  const double rate = fmin(plan->rate * growth, fmax(plan->rate, MOST_RATE));
  for (size_t k = 0; k < tree->size; k++)
    tree->gains[k] = tree->gains[k] * rate * (2 - rate);
  for (size_t k = 0; k <= tree->size; k++)
    tree->values[k] *= rate;
  take_counts(m, grower, tree->values);
  m->history[++m->rounds] = judge(m);
}

void drop_tree(struct fold_model *m, struct grower *grower) {
  const struct boost_tree *tree = &m->trees[--m->rounds];
  memset(grower->leaf_of_row, 0, grower->words * WORD_ROWS);
  for (size_t k = 0; k < tree->size; k++)
    route_rows(tree->splits[k], (uint8_t)(k + 1), m->bins->by_column[tree->splits[k].feature],
               grower->leaf_of_row, grower->words, grower->avx2, NULL);
  for (size_t i = 0; i < m->plan->data.table.rows; i++)
    m->scores[i] -= tree->values[grower->leaf_of_row[i]];
}

struct fold_model new_fold_model(struct job *job, const struct boosting *plan,
                                 const struct bins *bins, size_t index,
                                 const struct grower *grower) {
  const size_t rows = plan->data.table.rows;
  struct fold_model m = {.plan = plan, .bins = bins, .stream = stream_for(plan->key, index)};
  m.losses = job_alloc(job, CELLS, sizeof *m.losses);
  for (size_t c = 0; c < CELLS; c++) {
    const double logit = plan->base + ((double)c + 0.5 - CELLS / 2.0) / CELLS_PER_LOGIT,
                 odds = exp(logit);
    m.losses[c] = (struct cell_loss){logit, odds / (1 + odds), 1 / (1 + odds), log1p(odds)};
  }
  m.cell_numbers = job_alloc(job, CELLS, sizeof *m.cell_numbers);
  m.seen = job_zeros(job, grower->words, sizeof *m.seen);
  m.scores = job_alloc(job, rows, sizeof *m.scores);
  m.state = job_alloc(job, rows, sizeof *m.state);
  m.worker_counts = job_zeros(job, grower->workers, sizeof *m.worker_counts);
  m.of_state = job_alloc(job, STATES, sizeof *m.of_state);
  m.rounded = job_alloc(job, STATES, sizeof *m.rounded);
  m.cells = job_alloc(job, CELLS, sizeof *m.cells);
  m.trees = job_alloc(job, plan->most_rounds, sizeof *m.trees);
  m.history = job_alloc(job, plan->most_rounds + 1, sizeof *m.history);

  double total = 0;
  for (size_t i = 0; i < rows; i++) {
    m.scores[i] = plan->start == NULL ? plan->base : plan->start[index * rows + i];
    total += row_weight(&plan->data, i);
    if (!is_held_out(&plan->data, index, i))
      bit_flip(m.seen, i);
  }
  m.ticks_per_weight = ALL_TICKS / total;
  take_counts(&m, grower, &(double){0});
  m.history[0] = judge(&m);
  return m;
}
