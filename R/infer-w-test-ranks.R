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
  block <- input$extra$block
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
  if (settings$adjusted &&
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
  type <- score_type(score_column(list(x = rows$scores), 1))
  shifted <- !is.null(settings$conf.level) && !settings$adjusted && has_units(type)
  found <- .Call(C_rank_tests, c(rows, list(
    phi = settings$phi, trend = trend, pairs = as.integer(rbind(first, second)),
    outside = if (shifted) pairs_outside(rows, first, second, settings)
  )))
  dim(found$tests) <- c(5, columns)
  dim(found$sums) <- c(2 * count, columns)
  dim(found$pairs) <- c(9, columns * length(first))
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

# A list with a result for each column. C deals out the fields that are matrices, a column a score.
test_columns <- function(input, settings, names) {
  settings$adjusted <- !is.null(input$extra[["adjust"]])
  if (settings$adjusted && settings$method == "auto") settings$method <- "asymptotic"
  if (!is.null(input$extra$block)) input$extra$block <- group_codes(input$extra$block, "block")$code
  rows <- tested_rows(input, settings)
  count <- rows$groups
  found <- rank_tests(rows, length(names), settings, input$ordered)
  column <- function(j) `[[<-`(rows, "scores", score_column(input, j))
  contrast <- if (count == 2) c(1, 0) else if (input$ordered) as.double(seq_len(count))
  whole <- rank_p_values(if (count == 2) found$pairs else found$tests, column, contrast, settings)
  if (any(whole$rough) && !settings$adjusted) {
    warn("The approximation cannot be trusted for ", listed(names[whole$rough]), ": a group is ",
         "too small, or the scores too skewed. Use `method = \"exact\"` or \"permutation\".")
  }
  means <- found$sums / rows$totals
  own <- if (count == 2) {
    two_group_fields(input, found$pairs, means, settings)
  } else {
    several_group_fields(input, found, means, column, settings)
  }
  if (settings$adjusted) whole$p <- deviate_p(c(own$statistic), settings$alternative)
  each <- function(values) `dim<-`(values, c(1, length(values)))
  # The rows stay with each result, so that its intervals can be made at another level.
  scores <- if (is.list(input$x)) each(input$x) else input$x
  input[c("x", "threads")] <- list(NULL, 1L)
  fields <- c(own, list(
    p.value = each(whole$p), distribution = each(whole$distribution),
    alternative = if (!is.null(contrast)) settings$alternative,
    method = each(format_w_method(whole$distribution, settings, input)),
    conf.level = settings$conf.level, dropped = input$dropped,
    data.name = each(paste0(names, paste0("\nrows:  ", describe_groups(input, rows)))),
    scores = scores, source = list(input = input, settings = settings)
  ))
  class(fields) <- c("rocrank_w_test", "htest")
  `names<-`(.Call(C_split_fields, list(fields = fields, count = length(names))), names)
}

two_group_fields <- function(input, tests, means, settings) {
  level <- settings$conf.level
  x <- if (settings$adjusted || !is.null(level)) trial_estimates(input)
  auc <- if (settings$adjusted) x$estimate else tests[6, ]
  limits <- if (is.null(level)) cbind(NA * auc, NA) else
    estimate_limits(x, tails = tails_of(level, settings$alternative))
  shares <- rbind(estimate = auc, conf.low = limits[, 1], conf.high = limits[, 2])
  list(statistic = rbind(z = if (settings$adjusted) estimate_deviates(x, 0.5) else tests[1, ]),
       estimate = rbind(W = means[1, ]), null.value = rbind(W = means[3, ]), auc = rbind(c(auc)),
       auc_se = if (is.null(x)) NA_real_ else rbind(sqrt(x$variance)),
       auc_limits = shares[2:3, , drop = FALSE], win_odds = shares / (1 - shares),
       shift = if (!all(is.na(tests[7, ]))) `[<-`(shares, TRUE, tests[7:9, ]))
}

several_group_fields <- function(input, found, means, column, settings) {
  w <- `rownames<-`(means[seq_along(input$groups), , drop = FALSE], input$groups)
  tables <- vapply(seq_len(ncol(w)), function(j) {
    rows <- column(j)
    list(new_table(list(group = input$groups, rows = rows$totals, w = unname(w[, j]))),
         pairs_table(found, j, rows, input$groups, settings))
  }, list(NULL, NULL))
  tests <- found$tests
  list(statistic = if (input$ordered) rbind(z = tests[1, ]) else rbind(`X-squared` = tests[1, ]),
       parameter = if (!input$ordered) rbind(df = tests[2, ]), estimate = w,
       estimates = tables[1, , drop = FALSE], pairs = tables[2, , drop = FALSE])
}

# Holm's adjustment, in a fifth of the time that p.adjust() takes over a few values.
holm_p <- function(p) {
  rising <- sort.list(p, method = "shell")
  p[rising] <- pmin.int(cummax(rev(seq_along(p)) * p[rising]), 1)
  p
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
    p.holm = holm_p(tests$p), distribution = tests$distribution
  ))
}
