# From an input to its rank tests. C ranks every column and every pair of groups in one call. It is
# given "rows": the `scores`, whether `lower` ones rank first, and each row's `group`, `block` and
# `counts`. `sizes` has the rows of each group (a column) in each block.

most_groups <- 1000
most_paired_groups <- 50
most_group_sums <- 1e8

grouped_rows <- function(scores, lower, group, groups, block, counts, threads) {
  blocks <- max(block, 1L)
  if (as.double(blocks) * groups > most_group_sums) {
    abort("The blocks times the groups must be at most ", format_count(most_group_sums), ".")
  }
  cell <- if (blocks == 1) group else block + blocks * (group - 1L)
  sizes <- as.double(tabulate(cell, blocks * groups))
  if (!is.null(counts)) sizes[sizes > 0] <- rowsum(counts, cell)
  dim(sizes) <- c(blocks, groups)
  list(scores = scores, lower = lower, group = group, groups = groups, block = block,
       blocks = blocks, counts = counts, sizes = sizes, threads = threads)
}

rows_of_pair <- function(rows, pair) {
  kept <- take(rows[c("scores", "group", "block", "counts")], rows$group %in% pair)
  block <- if (rows$blocks > 1) match(kept$block, unique(kept$block))
  grouped_rows(kept$scores, rows$lower, match(kept$group, pair), 2, block, kept$counts,
               rows$threads)
}

tested_rows <- function(input, settings) {
  count <- length(input$groups)
  block <- if (!is.null(input$extra$block)) group_codes(input$extra$block, "block")$code
  rows <- grouped_rows(input$x, input$direction == "lower", input$outcome, count, block,
                       input$counts, input$threads)
  rows$totals <- .colSums(rows$sizes, rows$blocks, count)
  if (any(rows$totals == 0)) {
    abort("No row of ", listed(quoted(input$groups[rows$totals == 0])), " has a score. Each group ",
          "needs one.", class = "rocrank_one_class")
  }
  if (!is.null(block) && is_nested(block, input$outcome)) {
    abort("Each block holds one group only, so no rows can be compared. For a subject's several ",
          "rows, use auc_test() with `cluster`.")
  }
  if (count > 2 && !input$ordered && settings$alternative != "two.sided") {
    abort("The test of ", count, " groups has no one-sided `alternative`. For a trend, make the ",
          "groups an ordered factor.")
  }
  if (!is.null(input$extra[["adjust"]]) &&
        (count > 2 || !is_auc(settings$phi) || settings$method != "asymptotic")) {
    abort("`adjust` is for the AUC of two groups, and its test is asymptotic. Remove `phi` and ",
          "`method`, and keep two groups with `subset`.")
  }
  rows
}

# Matrices with a column for each score, or for each pair of each score. `tests` and `pairs` start
# with the fields of C's `struct rank_test`; `pairs` goes on with the AUC and the shift.
rank_tests <- function(rows, columns, settings, trend = FALSE) {
  count <- rows$groups
  first <- if (count <= most_paired_groups) rep.int(seq_len(count - 1), (count - 1):1)
  second <- if (!is.null(first)) sequence.default((count - 1):1, from = 2:count)
  rows$lower <- rep.int(rows$lower, columns)
  found <- .Call(C_rank_tests, c(rows, list(
    phi = settings$phi, trend = trend, pairs = as.integer(rbind(first, second)),
    outside = if (!is.null(settings$conf.level)) pairs_outside(rows, first, second, settings)
  )))
  dim(found$tests) <- c(5, columns)
  dim(found$sums) <- c(2 * count, columns)
  dim(found$pairs) <- c(9, columns * length(first))
  unitless <- !column_types(rows$scores) %in% c("double", "integer", "date", "time", "duration")
  if (any(unitless)) found$pairs[7:9, rep(rep_len(unitless, columns), each = length(first))] <- NA
  c(found, list(first = first, second = second))
}

# The shift's limits invert Wilcoxon's test. This is the greatest weight of pairs that may lie
# beyond each limit, and is below 0 for an infinite one. Ties only narrow the statistic's law, so
# leaving them out errs on the wide side.
pairs_outside <- function(rows, first, second, settings) {
  tails <- tails_of(settings$conf.level, if (rows$groups > 2) "two.sided" else settings$alternative)
  n <- rows$sizes[, first]
  m <- rows$sizes[, second]
  each <- function(x) rep(.colSums(x, rows$blocks, length(first)), each = 2)
  total <- each(n * m / (n + m + 1))
  step <- 1 / (if (rows$blocks == 1) each(n + m + 1) else max(n + m + 1))
  outside <- total / 2 + qnorm(tails) * sqrt(total / 12) - step / 2
  if (settings$method == "asymptotic" || rows$blocks > 1) return(outside)
  small <- each(n * m) <= 2500
  tails <- rep_len(tails, length(small))[small]
  count <- qwilcox(tails, each(n)[small], each(m)[small])
  count <- count - (pwilcox(count, each(n)[small], each(m)[small]) > tails * (1 + 1e-10))
  replace(outside, small, ifelse(tails == 0, -1, count * step[small]))
}

# A list with a result for each column.
test_columns <- function(input, settings, names) {
  adjusted <- !is.null(input$extra[["adjust"]])
  if (adjusted && settings$method == "auto") settings$method <- "asymptotic"
  rows <- tested_rows(input, settings)
  count <- rows$groups
  found <- rank_tests(rows, length(names), settings, input$ordered)
  column <- function(j) `[[<-`(rows, "scores", score_column(input, j))
  contrast <- if (count == 2) c(1, 0) else if (input$ordered) as.double(seq_len(count))
  tests <- if (count == 2) found$pairs else found$tests
  whole <- rank_p_values(tests, column, contrast, settings)
  effects <- if (count == 2) two_group_effects(input, tests, settings, adjusted)
  if (adjusted) whole$p <- deviate_p(effects[1, ], settings$alternative)
  if (any(whole$rough)) {
    warn("The approximation cannot be trusted for ", listed(names[whole$rough]), ": a group is ",
         "too small, or the scores too skewed. Use `method = \"exact\"` or \"permutation\".")
  }
  means <- found$sums / rows$totals
  methods <- format_w_method(whole$distribution, settings, input)
  headings <- paste0(names, "\nrows:  ", describe_groups(input, rows))
  # The rows stay with each result, so that its intervals can be made at another level.
  source <- list(input = `[[<-`(input, "threads", 1L), settings = settings)
  alternative <- if (!is.null(contrast)) settings$alternative
  results <- lapply(seq_along(names), function(j) {
    source$input$x <- score_column(input, j)
    own <- if (count == 2) {
      e <- effects[, j]
      list(statistic = c(z = e[1]), estimate = c(W = means[1, j]), null.value = c(W = means[3, j]),
           auc = e[2], auc_se = e[3], auc_limits = c(conf.low = e[4], conf.high = e[5]),
           win_odds = c(estimate = e[6], conf.low = e[7], conf.high = e[8]),
           shift = if (!is.na(e[9])) c(estimate = e[9], conf.low = e[10], conf.high = e[11]))
    } else {
      w <- means[seq_len(count), j]
      list(statistic = if (input$ordered) c(z = tests[1, j]) else c(`X-squared` = tests[1, j]),
           parameter = if (!input$ordered) c(df = tests[2, j]),
           estimate = `names<-`(w, input$groups),
           estimates = new_table(list(group = input$groups, rows = rows$totals, w = w)),
           pairs = pairs_table(found, j, column(j), input$groups, settings))
    }
    `class<-`(c(own, list(
      p.value = whole$p[j], distribution = whole$distribution[j], alternative = alternative,
      method = methods[j], conf.level = settings$conf.level, dropped = input$dropped,
      data.name = headings[j], source = source
    )), c("rocrank_w_test", "htest"))
  })
  `names<-`(results, names)
}

# A column a score: the deviate; the AUC, its standard error and limits; the win odds and their
# limits; the shift and its limits.
two_group_effects <- function(input, tests, settings, adjusted) {
  level <- settings$conf.level
  x <- if (adjusted || !is.null(level)) trial_estimates(input)
  auc <- if (adjusted) x$estimate else tests[6, ]
  limits <- if (is.null(level)) cbind(NA * auc, NA) else
    estimate_limits(x, tails = tails_of(level, settings$alternative))
  shares <- rbind(auc, limits[, 1], limits[, 2], deparse.level = 0)
  rbind(if (adjusted) estimate_deviates(x, 0.5) else tests[1, ], auc, sqrt(x$variance %||% NA),
        shares[2:3, , drop = FALSE], shares / (1 - shares),
        tests[7:9, , drop = FALSE] * if (adjusted) NA else 1, deparse.level = 0)
}

# Each pair is ranked afresh, so its test holds whatever the other groups are like, and Holm's
# adjustment bounds the chance of any false claim.
pairs_table <- function(found, j, rows, names, settings) {
  count <- length(found$first)
  if (count == 0) return(NULL)
  pairs <- found$pairs[, (j - 1) * count + seq_len(count)]
  settings$alternative <- "two.sided"
  settings$patience <- settings$patience / (10 * count)
  if (settings$method == "permutation") settings$method <- "auto"
  tests <- rank_p_values(pairs, function(k) rows_of_pair(rows, c(found$first[k], found$second[k])),
                         c(1, 0), settings)
  new_table(list(
    first = names[found$first], second = names[found$second], auc = pairs[6, ], shift = pairs[7, ],
    conf.low = pairs[8, ], conf.high = pairs[9, ], statistic = pairs[1, ], p.value = tests$p,
    p.holm = p.adjust(tests$p, "holm"), distribution = tests$distribution
  ))
}
