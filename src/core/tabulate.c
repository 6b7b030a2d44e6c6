#include "tabulate.h"

#include "bits.h"
#include "sort.h"

bool tabulate(struct job *job, const struct labelled_scores *input, tally_allocator *allocate,
              void *context, int *block) {
  const size_t size = input->scores.size;
  struct keyed_row *rows = job_alloc(job, size, sizeof *rows);
  struct keyed_row *scratch = job_alloc(job, size, sizeof *rows);
  uint64_t *keys = (uint64_t *)scratch;
  if (!keys_load(&input->scores, 0, size, keys, job->avx2))
    return false;
  const uint64_t flip = input->lower ? 0 : UINT64_MAX;
  for (size_t i = 0; i < size; i++)
    rows[i] = (struct keyed_row){keys[i] ^ flip, i};
  sort_rows(rows, scratch, size);
  size_t distinct = 0;
  for (size_t i = 0; i < size; i++)
    if (i == 0 || rows[i].key != rows[i - 1].key)
      keys[distinct++] = rows[i].key ^ flip;
  const struct tally_columns out = allocate(context, distinct);
  keys_store(keys, distinct, input->scores.type, out.score);
  for (size_t i = 0, k = SIZE_MAX; i < size; i++) {
    if (i == 0 || rows[i].key != rows[i - 1].key) {
      k++;
      for (int c = 0; c < 2; c++) {
        out.weight[c][k] = 0;
        if (input->weights)
          out.squares[c][k] = out.rows[c][k] = 0;
      }
    }
    const size_t row = rows[i].row;
    const bool c = bit_at(input->positive, row);
    const double count = input->counts ? input->counts[row] : 1;
    const double weight = input->weights ? input->weights[row] : 1;
    out.weight[c][k] += count * weight;
    if (input->weights) {
      out.squares[c][k] += count * weight * weight;
      out.rows[c][k] += count;
    }
    if (block)
      block[row] = (int)k + 1;
  }
  return true;
}
