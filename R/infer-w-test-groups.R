# The rank test in blocks, and of three groups or more. Rows are ranked inside their block, and the
# groups' centred sums of scores are added over the blocks.
#
# "Ranked rows" are a list of `block`, `group`, `place` (equal for ties), `score` and `count`, in
# order of block and then from the top. Blocks and groups are numbered from 1.

most_dealt_rows <- 2^26
most_group_sums <- 1e8

ranked_rows <- function(score, direction, group, block = NULL, counts = NULL, threads = 1L) {
  rows <- length(score)
  place <- tally_scores(score, logical(rows), threads = threads, blocks = TRUE,
                        direction = direction)$block
  ranked <- list(block = block %||% rep(1L, rows), group = group, place = place, score = score,
                 count = counts %||% rep(1, rows))
  take(ranked, order(ranked$block, place, method = "radix"))
}

run_ends <- function(...) {
  changes <- lapply(list(...), function(x) c(x[-1] != x[-length(x)], TRUE))
  which(Reduce(`|`, changes))
}

# The score of each tie, of so many `rows`, when each block up to one of `ends` is ranked apart.
scores_in_blocks <- function(rows, ends, phi) {
  .Call(C_scores_in_blocks,
        list(tally = list(positives = rows, negatives = 0 * rows), ends = ends, phi = phi))
}

# Each row's `score` and `centred` score, and the rows of each group (a column) in each block.
rank_scores <- function(ranked, groups, phi) {
  ties <- run_ends(ranked$block, ranked$place)
  ends <- run_ends(ranked$block)
  if (as.double(length(ends)) * groups > most_group_sums) {
    abort("The blocks times the groups must be at most ", format_count(most_group_sums), ".")
  }
  block <- rep(seq_along(ends), diff(c(0, ends)))
  score <- scores_in_blocks(run_sums(ranked$count, ties), match(ends, ties), phi)
  score <- rep(score, diff(c(0, ties)))
  cell <- block + length(ends) * (ranked$group - 1L)
  sizes <- matrix(0, length(ends), groups)
  sizes[sort(unique(cell))] <- rowsum(ranked$count, cell)
  centred <- score - (c(rowsum(ranked$count * score, block)) / rowSums(sizes))[block]
  centred[abs(centred) <= 1e-13 * max(abs(score))] <- 0
  list(score = score, centred = centred, block = block, group = ranked$group, count = ranked$count,
       sizes = sizes)
}

# The groups' centred `sums` with their null `covariance`, and the `skewness` of the sum that
# `contrast` weights, or without one of the most skewed group.
group_law <- function(scored, contrast) {
  sizes <- scored$sizes
  rows <- rowSums(sizes)
  powers <- unname(rowsum(scored$count * outer(scored$centred, 2:3, `^`), scored$block))
  spread <- powers[, 1] / pmax(rows - 1, 1)
  skew <- powers[, 2] * rows / pmax((rows - 1) * (rows - 2), 1)
  covariance <- diag(colSums(sizes * spread)) - crossprod(sizes, sizes * spread / rows)
  informative <- sizes * (spread > 0 & sizes < rows)
  covariance[outer(colSums(informative), colSums(informative)) == 0] <- 0
  if (is.null(contrast)) {
    share <- sizes / rows
    skewness <- colSums(skew * sizes * (1 - share) * (1 - 2 * share)) / diag(covariance)^1.5
  } else {
    deviation <- outer(-drop(sizes %*% contrast) / rows, contrast, `+`)
    skewness <- sum(skew * sizes * deviation^3) / drop(contrast %*% covariance %*% contrast)^1.5
  }
  list(sums = c(rowsum(scored$count * scored$centred, scored$group)), covariance = covariance,
       skewness = max(0, abs(skewness[is.finite(skewness)])), varies = any(informative > 0),
       fewest = min(Inf, setdiff(colSums(informative), 0)))
}

# A matrix that turns the sums of all groups but one into uncorrelated deviates. Blocks that never
# link two sets of groups lose it a row.
whitening <- function(covariance) {
  scale <- ifelse(diag(covariance) > 0, 1 / sqrt(diag(covariance)), 0)
  axes <- eigen(covariance * outer(scale, scale), symmetric = TRUE)
  kept <- axes$values > 1e-9
  t(axes$vectors[, kept, drop = FALSE] * scale) / sqrt(axes$values[kept])
}

# The `statistic`, and the `extremity` of other outcomes on the same scale. C is given the groups in
# the order `dealt`, and leaves out the last, which is best the largest.
group_statistic <- function(law, sizes, contrast, alternative) {
  dealt <- order(colSums(sizes))
  kept <- head(dealt, -1)
  if (is.null(contrast)) {
    white <- whitening(law$covariance[kept, kept])
    extremity <- function(sums) colSums((white %*% matrix(sums, length(kept)))^2)
    value <- extremity(law$sums[kept])
    return(list(statistic = c(`X-squared` = value), parameter = c(df = nrow(white)), kept = kept,
                observed = value, extremity = extremity,
                asymptotic = pchisq(value, nrow(white), lower.tail = FALSE)))
  }
  sd <- sqrt(drop(contrast %*% law$covariance %*% contrast))
  z <- round(sum(contrast * law$sums) / sd, 13)
  turn <- switch(alternative, two.sided = abs, greater = identity, less = `-`)
  list(statistic = c(z = z), kept = kept, contrast = contrast[kept] - contrast[tail(dealt, 1)],
       observed = turn(z), extremity = function(sums) turn(c(sums) / sd),
       asymptotic = deviate_p(z, alternative))
}

# The request for C, without the blocks that no permutation changes. NULL if the rows are too many.
dealing_of <- function(scored, kept) {
  rows <- rowSums(scored$sizes)
  varies <- rowSums(scored$sizes > 0) > 1 & c(rowsum(abs(scored$centred), scored$block)) > 0
  if (sum(rows[varies]) > most_dealt_rows) return(NULL)
  list(score = rep(scored$centred, scored$count * varies[scored$block]),
       design = list(sizes = as.integer(rows[varies]), key = 1:2,
                     positives = as.integer(t(scored$sizes[varies, kept, drop = FALSE]))))
}

nanoseconds_a_step <- 40

# NULL if it would cost more than so many nanoseconds.
exact_group_p <- function(dealing, form, cost) {
  law <- if (!is.null(dealing)) {
    .Call(C_exact_group_sums,
          c(dealing, list(contrast = form$contrast, most_steps = cost / nanoseconds_a_step)))
  }
  if (is.null(law)) return(NULL)
  extreme <- form$extremity(law$sums) >= form$observed - 1e-7 * max(1, abs(form$observed))
  min(1, max(sum(law$chance[extreme]), .Machine$double.xmin))
}

permuted_group_p <- function(dealing, form, settings) {
  if (is.null(dealing) || settings$B * length(form$kept) > most_group_sums) {
    abort("Permutations in blocks, or of three groups or more, take at most ",
          format_count(most_dealt_rows), " rows, and `B` times the groups must be at most ",
          format_count(most_group_sums), ". Use `method = \"asymptotic\"`.")
  }
  dealing$design$key <- draw_key()
  sums <- .Call(C_permuted_group_sums, c(dealing, list(
    count = settings$B, threads = settings$threads, progress = progress_label("Permutations")
  )))
  if (!is.null(form$contrast)) sums <- form$contrast %*% matrix(sums, length(form$kept))
  monte_carlo_p(form$observed, form$extremity(sums), scale = 1e3 * max(1, abs(form$observed)))
}

# Of the sum that `contrast` weights, or without one of any difference between the groups.
test_scored <- function(scored, contrast, settings) {
  law <- group_law(scored, contrast)
  method <- settings$method
  if (!law$varies) {
    return(list(statistic = if (is.null(contrast)) c(`X-squared` = 0) else c(z = 0), p.value = 1,
                distribution = if (method == "auto") "exact" else method, rough = FALSE))
  }
  form <- group_statistic(law, scored$sizes, contrast, settings$alternative)
  dealing <- if (method != "asymptotic") dealing_of(scored, form$kept)
  p <- switch(method, auto = exact_group_p(dealing, form, settings$patience),
              exact = exact_group_p(dealing, form, most_exact_cost) %||% abort_inexact())
  if (method == "auto") {
    cost <- if (is.null(dealing)) Inf else 2 * length(dealing$score) + length(form$kept)^2
    method <- if (is.null(p)) inexact_method(law, cost, settings) else "exact"
  }
  p <- p %||% if (method == "asymptotic") form$asymptotic
  list(statistic = form$statistic, parameter = form$parameter,
       p.value = p %||% permuted_group_p(dealing, form, settings), distribution = method,
       rough = is_rough(law))
}

group_means <- function(scored, values) {
  c(rowsum(scored$count * values, scored$group)) / colSums(scored$sizes)
}

# Two groups, of which the first is positive. Without blocks they are a tally.
test_two_groups <- function(ranked, direction, settings) {
  ends <- run_ends(ranked$block, ranked$place)
  ties <- list(score = take(ranked$score, ends), direction = direction,
               positives = run_sums(ranked$count * (ranked$group == 1), ends),
               negatives = run_sums(ranked$count * (ranked$group == 2), ends))
  if (ranked$block[1] == ranked$block[length(ranked$block)]) return(test_tally(ties, settings))
  scored <- rank_scores(ranked, 2, settings$phi)
  result <- test_scored(scored, c(1, 0), settings)
  ends <- run_ends(ranked$block[ends])
  compared <- any(scored$sizes[, 1] * scored$sizes[, 2] > 0)
  c(result, list(estimate = c(W = group_means(scored, scored$score)[1]),
                 null.value = c(W = group_means(scored, scored$score - scored$centred)[1]),
                 auc = auc_of_blocks(ties, ends),
                 shift = if (compared) shift_of(ties, settings, ends)))
}

auc_of_blocks <- function(ties, ends) {
  positives <- run_sums(ties$positives, ends)
  earlier <- rep(cumsum(positives) - positives, diff(c(0, ends)))
  above <- cumsum(ties$positives) - earlier - ties$positives / 2
  sum(ties$negatives * above) / sum(positives * run_sums(ties$negatives, ends))
}

test_groups <- function(ranked, names, trend, direction, settings) {
  scored <- rank_scores(ranked, length(names), settings$phi)
  w <- group_means(scored, scored$score)
  c(test_scored(scored, if (trend) as.double(seq_along(names)), settings),
    list(estimate = setNames(w, names),
         estimates = list2DF(list(group = names, rows = colSums(scored$sizes), w = w)),
         pairs = if (length(names) <= most_paired_groups) {
           test_pairs(ranked, names, direction, settings)
         }))
}

most_paired_groups <- 50

# Each pair is ranked afresh, so its test holds whatever the other groups are like, and Holm's
# adjustment bounds the chance of any false claim.
test_pairs <- function(ranked, names, direction, settings) {
  pairs <- combn(length(names), 2)
  settings$alternative <- "two.sided"
  settings$patience <- settings$patience / (10 * ncol(pairs))
  if (settings$method == "permutation") settings$method <- "auto"
  rows <- split(seq_along(ranked$group), ranked$group)
  tests <- lapply(seq_len(ncol(pairs)), function(k) {
    pair <- take(ranked, sort(unlist(rows[pairs[, k]], use.names = FALSE), method = "radix"))
    pair$group <- match(pair$group, pairs[, k])
    test_two_groups(pair, direction, settings)
  })
  each <- function(name, k = 1) vapply(tests, function(test) c(test[[name]][k], NA_real_)[[1]], 0)
  list2DF(list(
    first = names[pairs[1, ]], second = names[pairs[2, ]], auc = each("auc"), shift = each("shift"),
    conf.low = each("shift", 2), conf.high = each("shift", 3), statistic = each("statistic"),
    p.value = each("p.value"), p.holm = p.adjust(each("p.value"), "holm"),
    distribution = vapply(tests, `[[`, "", "distribution")
  ))
}
