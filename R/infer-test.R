# From estimates to an `htest`.

test_settings <- function(interval, alternative, conf.level, B) {
  list(interval = check_choice(interval, c("logit", "wald", "bootstrap"), "interval"),
       alternative = check_alternative(alternative), conf.level = check_conf_level(conf.level),
       B = if (identical(B, 2000)) 2000L else check_whole(B, "B", 2, most_replicates))
}

# Refuses a `by` that leaves nothing to compare, or too much, before the work is done.
check_groups <- function(input) {
  by <- input$extra[["by"]]
  groups <- if (is.null(by)) 1 else length(group_codes(by, "by")$values)
  if (!is.null(by) && groups < 2) abort("`by` has one group only, and a comparison needs two.")
  check_compared(score_count(input) * groups)
  input
}

# `about` has the name of the `measure`, its `label` in a sentence, any name of its `variance`, the
# `data.name`, the rows `dropped`, and the result's `class`.
test_estimates <- function(x, settings, null, about, finish = finish_test) {
  x[c("interval", "alternative", "null", "about", "measure", "finish")] <-
    list(settings$interval, settings$alternative, null, about, about$measure, finish)
  x$others <- other_keys(x)
  count <- length(x$estimate) / if (length(x$others) > 0) max(key_codes(x$others)) else 1
  if (count > 2 && (!is.null(null) || settings$alternative != "two.sided")) {
    abort("The test of ", count, " estimates is that all are equal, and takes no `null` or ",
          "`alternative`. Compare two of them, or use compare_estimates().")
  }
  if (!is.null(null)) {
    bounds <- if (count == 1) c(x$low[1], x$high[1]) else c(-1, 1) * (x$high[1] - x$low[1])
    x$null <- check_number(null, "null", bounds[1], bounds[2], open = TRUE)
  }
  warn_unmeasured(x, about$noun %||% "class")
  if (settings$interval != "logit") warn_unsafe(x)
  finish(x, settings$conf.level)
}

# Wald's and the percentile interval are given only on request. With under 30 degrees of freedom for
# each contrast, or with few rows out of order, they miss too often.
warn_unsafe <- function(x) {
  if (x$interval == "wald" && 0 %in% x$variance) {
    return(warn("The variance is 0, as when the classes are perfectly separated, so Wald's ",
                "interval is a single point. Use `interval = \"logit\"`."))
  }
  p <- as_proportions(x)
  contrasts <- if (x$interval == "wald") max(lengths(families_of(x)) - 1, 1) else 1
  reason <- if (any(x$variance > 0 & x$design_df < 30 * contrasts, na.rm = TRUE)) {
    paste0("there are too few independent rows",
           if (contrasts > 1) paste(" to compare", contrasts + 1, "estimates"))
  } else if (any(x$variance > 0 & p$size * pmin.int(p$at, 1 - p$at) < 12, na.rm = TRUE)) {
    "the estimate is too near its bound"
  }
  if (!is.null(reason)) {
    warn("`interval = \"", x$interval, "\"` may not hold its level here: ", reason,
         ". The default, `interval = \"logit\"`, does.")
  }
}

finish_test <- function(x, conf.level) {
  about <- x$about
  result <- if (length(x$others) == 0) test_cell(x, conf.level) else test_cells(x, conf.level)
  result <- c(result, list(conf.level = conf.level, measure = about$measure,
                           dropped = about$dropped, data.name = about$data.name))
  class(result) <- c(about$class, "rocrank_auc_test", "rocrank_estimates", "htest")
  with_estimates(result, x, conf.level)
}

# The test of estimates that differ only in their score and group.
test_cell <- function(x, conf.level) {
  names <- estimate_names(x)
  families <- families_of(x)
  test <- if (length(names) == 1) test_one(x, conf.level) else test_several(x, conf.level, families)
  two_sided <- length(names) == 1 && x$alternative == "two.sided"
  limits <- if (two_sided) `dim<-`(c(test$conf.int), 1:2) else estimate_limits(x, conf.level)
  test$estimates <- new_table(c(
    list(name = names, estimate = x$estimate, std.error = sqrt(x$variance), conf.low = limits[, 1],
         conf.high = limits[, 2]),
    x$columns, if (!is.null(x$about$more)) x$about$more(x$estimate, limits),
    if (length(families) > 1) lapply(x$keys[c("score", "group")], as.character)
  ))
  dimnames(test$covariance) <- list(names, names)
  test[["estimate"]] <- `names<-`(x$estimate, if (length(names) > 1) names else x$measure)
  test$method <- format_method(x, families, test$method)
  test
}

# Only the default allows for the bias of a sample's W, so for the others chance is the sample's.
test_one <- function(x, conf.level) {
  default <- x$interval == "logit" || x$interval == "bootstrap" && !isTRUE(x$variance > 0)
  null <- x$null %||% (x$chance + if (default) 0 else x$chance_bias %||% 0)
  tails <- tails_of(conf.level, x$alternative)
  found <- as_proportions(x, tails, null)
  limits <- estimate_limits(x, conf.level, tails, found)
  deviate <- estimate_deviates(x, null, found)
  list(statistic = c(z = deviate),
       p.value = deviate_p(deviate, x$alternative, Inf, x$variance == 0),
       conf.int = `attr<-`(c(limits), "conf.level", conf.level),
       null.value = `names<-`(null, x$measure), stderr = sqrt(x$variance),
       alternative = x$alternative, covariance = `dim<-`(x$variance, c(1, 1)),
       method = if (!default) {
         c(wald = "Wald interval", bootstrap = "expanded percentile interval")[[x$interval]]
       } else if (x$high < Inf) {
         "Wilson's interval on the effective sample size"
       } else {
         "Student's interval"
       })
}

# All are equal only if each family's are, so the least of Holm's p-values tests the whole.
test_several <- function(x, conf.level, families) {
  found <- compare_pairs(x, x$null %||% 0, x$alternative, conf.level, families)
  pairs <- found$pairs
  shared <- list(pairs = pairs, covariance = found$covariance,
                 method = format_pair_methods(found$methods))
  if (length(x$estimate) == 2) {
    is_t <- is.finite(pairs$df)
    return(c(list(
      statistic = setNames(pairs$statistic, if (is_t) "t" else "z"),
      parameter = if (is_t) c(df = pairs$df), p.value = pairs$p.value,
      conf.int = `attr<-`(c(pairs$conf.low, pairs$conf.high), "conf.level", conf.level),
      null.value = setNames(x$null %||% 0, paste("difference in", x$measure)),
      stderr = pairs$std.error, alternative = x$alternative
    ), shared))
  }
  tests <- Map(function(kept, last) {
    if (length(kept) == 2) return(list(p.value = pairs$p.value[last]))
    kept <- kept[!is.na(x$variance[kept])]
    test_all(some_estimates(x, kept), found$covariance[kept, kept, drop = FALSE])
  }, families, cumsum(choose(lengths(families), 2)))
  named <- unique(unlist(lapply(tests, `[[`, "method")))
  shared$method <- paste(c(named, paste("pairs by", shared$method)), collapse = "; ")
  if (length(families) == 1) return(c(tests[[1]][c("statistic", "parameter", "p.value")], shared))
  first <- vapply(families, `[`, 0L, 1, USE.NAMES = FALSE)
  table <- with_holm(new_table(list(
    compared = names(families),
    within = ifelse(names(families) == "scores", paste(x$keys$group[first]), x$keys$score[first]),
    p.value = vapply(tests, `[[`, 0, "p.value", USE.NAMES = FALSE)
  )))
  c(list(p.value = least_p(table), tests = table), shared)
}

with_holm <- function(table) replace(table, "p.holm", list(p.adjust(table$p.value, "holm")))

least_p <- function(table) sort(table$p.holm)[1]

# A test at each value of the other keys, such as each horizon, with their tables stacked.
test_cells <- function(x, conf.level) {
  cells <- alike(key_codes(x$others), 0)
  keys <- take(x$others, vapply(cells, `[`, 0L, 1))
  tests <- lapply(cells, function(kept) test_cell(some_estimates(x, kept), conf.level))
  stacked <- function(tables) if (!is.null(tables[[1]])) stack_tables(tables, keys)
  table <- with_holm(stacked(lapply(tests, function(x) x$tests %||% new_table(x["p.value"]))))
  # A one-sided claim is made of every rate at once, and so needs no adjustment.
  if (x$alternative != "two.sided") table$p.holm <- NULL
  list(p.value = if (x$alternative == "two.sided") least_p(table) else max(table$p.value),
       alternative = if (x$alternative != "two.sided") x$alternative,
       null.value = if (!is.null(x$null)) tests[[1]]$null.value,
       estimate = setNames(x$estimate, estimate_labels(x)),
       estimates = stacked(lapply(tests, `[[`, "estimates")),
       pairs = stacked(lapply(tests, `[[`, "pairs")),
       tests = table[union(names(keys), names(table))],
       method = tests[[1]]$method)
}

# The test that three or more estimates are equal.
test_all <- function(x, covariance) {
  count <- length(x$estimate)
  if (count < 2) return(chi_squared_test(NA_real_, NA_real_, NULL))
  wald <- x$interval == "wald"
  if (!wald && !anyDuplicated(x$sample)) {
    # A sum of squares needs no correction for continuity.
    x$interval <- "wilson"
    common <- weighted.mean(x$centre, ifelse(x$high < Inf, as_proportions(x)$size, 1 / x$corrected))
    deviates <- if (all(x$centre == x$centre[1])) 0 else as_proportions(x, null = common)$deviate
    return(chi_squared_test(sum(deviates^2), count - 1, "Rao and Scott's chi-squared test"))
  }
  df <- if (wald && (all(x$equal_rows) || !anyDuplicated(x$sample))) Inf else min(x$design_df)
  if (!wald && sum(x$variance) > 0) covariance <- covariance * sum(x$corrected) / sum(x$variance)
  gaps <- without_rounding(x$estimate - mean(x$estimate), max(abs(x$estimate)))
  centred <- function(v) v - outer(rowMeans(v), rowMeans(v), `+`) + mean(v)
  varied <- centred(covariance)
  # Estimates that differ where nothing varies are taken to vary by one unit's influence.
  if (sum(diag(varied)) <= 1e-12 * max(covariance)) {
    if (all(gaps == 0)) return(chi_squared_test(0, 0, "Wald's chi-squared test"))
    varied <- centred(diag((max(abs(x$estimate)) / x$size)^2))
  }
  # Hotelling's test inverts the covariances, which is safe with 10 degrees of freedom a contrast.
  if (wald || df >= 10 * (count - 1)) return(hotelling_test(gaps, varied, df))
  # Brunner, Dette and Munk (1997) divide by the trace. Box's degrees of freedom come out too low
  # from noisy covariances, and Huynh and Feldt (1976) correct for that.
  box <- sum(diag(varied))^2 / sum(varied^2)
  if (df > box + 1) box <- clamped(((df + 1) * box - 2) / (df - box), 1, count - 1)
  f_test(sum(gaps^2) / sum(diag(varied)), box, box * df,
         "Brunner, Dette and Munk's ANOVA-type test")
}

# Scores that rank alike lose a contrast.
hotelling_test <- function(gaps, covariance, df) {
  axes <- eigen(covariance, symmetric = TRUE)
  varies <- axes$values > 1e-11 * axes$values[1]
  rank <- sum(varies)
  value <- sum((crossprod(axes$vectors, gaps)^2 / axes$values)[varies])
  if (df == Inf) return(chi_squared_test(value, rank, "Wald's chi-squared test"))
  left <- max(df - rank + 1, 1)
  f_test(value * left / (df * rank), rank, left, "Hotelling's test")
}

chi_squared_test <- function(statistic, df, method) {
  list(statistic = c(`X-squared` = statistic), parameter = c(df = df), method = method,
       p.value = if (identical(statistic, 0)) 1 else pchisq(statistic, df, lower.tail = FALSE))
}

f_test <- function(statistic, numerator, denominator, method) {
  list(statistic = c(F = statistic), parameter = c(`num df` = numerator, `denom df` = denominator),
       p.value = pf(statistic, numerator, denominator, lower.tail = FALSE), method = method)
}

format_method <- function(x, families, method) {
  label <- if (isTRUE(x$about$blocked)) paste(x$about$label, "in blocks") else x$about$label
  count <- length(x$estimate)
  subject <- if (count == 1) {
    paste("Test of", label)
  } else if (length(families) > 1) {
    counts <- table(names(families))
    paste("Tests of", label, "for", counts[["groups"]], "scores in", counts[["scores"]], "groups")
  } else if (names(families) == "scores") {
    paste("Paired test of", label, "for", count, "scores")
  } else {
    paste("Test of", label, "between", count, "groups")
  }
  variance <- if (is.null(x$replicates)) {
    x$about$variance
  } else {
    paste(format_count(length(x$replicates[[1]])), "bootstrap replicates")
  }
  paste0(subject, " (", variance, if (!is.null(variance)) "; ", method, ")")
}

# do.call() passes the data themselves, which may be huge.
format_expression <- function(expression) {
  if (is.name(expression)) return(as.character(expression))
  if (!is.language(expression) && length(expression) > 1) return("the values given")
  lines <- deparse(expression, width.cutoff = 60, backtick = TRUE, control = NULL, nlines = 2)
  paste0(lines[1], if (length(lines) > 1) "...")
}

format_data_name <- function(formula, score_expression, label_expression) {
  words <- if (length(formula) == 3) {
    c(format_expression(formula[[3]]), format_expression(formula[[2]]))
  } else {
    c(format_expression(score_expression), format_expression(label_expression))
  }
  if (nzchar(words[2])) sprintf("%s by %s", words[1], words[2]) else words[1]
}

# The `words` that name the data, and under them a line about its `rows`. `by` is an expression.
format_test_data <- function(words, by, input, x, rows) {
  paste0(words, if (!is.null(input$extra[["by"]])) paste(" within", format_expression(by)),
         "\nrows:  ", rows, if (isTRUE(x$clusters > 0)) paste(";", counted(x$clusters, "cluster")),
         if (!is.null(input$extra[["block"]])) paste(";", format_blocks(input)))
}

format_blocks <- function(input) {
  block <- group_codes(input$extra$block, "block")$code
  class <- input[["outcome"]] %||% (2L - is_positive(input))
  used <- if (is.list(class)) block else block[block_weights(input, block, class, max(class)) > 0]
  idle <- max(block) - length(unique(used))
  paste0(counted(max(block), "block"), if (idle > 0) {
    paste0(" (", format_count(idle), if (max(class) == 2) " of one class)" else " without a class)")
  })
}
