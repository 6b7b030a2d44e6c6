# The result of ranker_cv(), and its interval.

# As new_cv(), for each group of `by` if there is one.
each_cv <- function(input, parts, probe, conf.level, optimism = NULL) {
  if (is.null(input$extra[["by"]])) return(new_cv(input, parts, probe, conf.level, optimism))
  groups <- group_codes(input$extra$by, "by", sorted = TRUE)
  results <- Map(function(name, own) {
    parts <- lapply(parts, function(rows) {
      rows$extra$index <- match(rows$extra$index, own)
      kept <- !is.na(rows$extra$index)
      replace(keep_rows(rows, kept), "fold", list(rows$fold[kept]))
    })
    if (!is.null(optimism)) {
      optimism <- list(rows = keep_rows(optimism$rows, own), samples = take(optimism$samples, own))
    }
    cv <- tryCatch(new_cv(keep_rows(input, own), parts, probe, conf.level, optimism),
                   rocrank_error = function(e) abort("Group ", name, ": ", conditionMessage(e)))
    replace(cv, "keys", list(list(group = name)))
  }, as.character(groups$values), split(seq_len(input$rows), groups$code))
  result_list(results, "rocrank_cvs")
}

stack_groups <- function(cvs, table, ...) stack_tables(lapply(cvs, table, ...), "group")

# `parts` are the rows that each repeat held out, with their predictions as `x`.
new_cv <- function(input, parts, probe, conf.level, optimism = NULL) {
  probe$labels <- input$bits
  probe$repeats <- if (is.null(optimism)) length(parts) else 1
  stacked <- function(part) do.call(c, lapply(parts, part))
  # A few rows that happen to be alike are no clusters.
  joined <- !is.null(input$extra[["cluster"]]) || input$design_effect > 1
  unit <- if (joined) fold_units(input) else seq_len(input$rows)
  index <- stacked(function(rows) rows$extra$index)
  held <- keep_rows(input, index)
  held$counts <- stacked(function(rows) rows$counts)
  held$x <- list(score = stacked(function(rows) rows$x$score),
                 prob = stacked(function(rows) rows$x$prob))
  held$extra <- Filter(length, list(
    cluster = if (length(parts) > 1 || joined) unit[index],
    censoring_by = held$extra[["censoring_by"]], fold = stacked(function(rows) rows$fold)
  ))
  if (!is.null(optimism)) optimism$rows$extra[c("cluster", "unit", "index", "by")] <- NULL
  held[c("tracked", "single", "validation")] <- list(TRUE, TRUE, list(
    repeats = length(parts), instability = instability(probe), probe = probe, optimism = optimism,
    given = input[intersect(c("rows", "counts", "outcome"), names(input))],
    censored = as_classes(input)$censoring$censored_rows
  ))
  rows <- validated_input(list(held_out = held))
  cv <- list(auc = NA_real_, folds = NULL, scores = rows$x, label = is_positive(rows),
             fold = rows$extra$fold, row = rows$origin, weights = rows$weights,
             counts = rows$counts, classes = rows$classes, dropped = rows$dropped)
  cv$folds <- fold_table(cv, conf.level)
  lacking <- sum(is.na(cv$folds$auc))
  if (lacking == nrow(cv$folds)) abort("No fold has both classes. Use larger `folds` or groups.")
  if (lacking > 0 && is.null(optimism)) {
    warn("The mean AUC leaves out ", counted(lacking, "fold"), " with one class only.")
  }
  once <- length(parts) == 1 | !duplicated(index[rows$extra[["subject"]] %||% TRUE])
  held$validation$rows <- rows$validation$rows <-
    sum_by_code((rows$counts %||% 1) * once, 2L - cv$label)
  x <- mean_fold_auc(cv, rows)
  x$columns <- as.list(setNames(rows$validation$rows, class_nouns))
  auc_of <- function(rows) tally_auc(tally_rows(as_classes(rows)))
  if (!is.null(optimism)) {
    cv$apparent <- auc_of(rows$validation$optimism$rows)
    x <- check_correction(less_optimism(x, rows$validation, auc_of), x$estimate)
  }
  x$probe <- probe
  rows$validation$auc <- x
  cv[c("auc", "conf.int", "tally", "held_out")] <- list(
    x$estimate, structure(c(estimate_limits(x, conf.level)), conf.level = conf.level),
    tally_rows(rows), held
  )
  if (isTRUE(estimate_limits(x, 0.999)[2] < 0.5)) {
    message("The AUC is clearly under 0.5. A learner's scores must rise with the risk.")
  }
  x[c("keys", "measure", "single")] <- list(list(score = "score"), "AUC", TRUE)
  with_estimates(structure(cv, class = "rocrank_cv"), x, conf.level)
}

check_correction <- function(x, left_out) {
  if (isTRUE(x$estimate - left_out > clamped(2 * sqrt(x$variance), 0.02, 0.1))) {
    abort(sprintf("The corrected AUC would be %.2f, but it is %.2f", x$estimate, left_out), " on ",
          "the rows that the samples left out. The learner overfits more than the bootstrap can ",
          "correct. Use `method = \"cv\"`.")
  }
  x
}

# Each row's share of the other class that it is rightly ranked against, ties at a half.
row_placements <- function(scores, positive, weights) {
  found <- placements(list(x = scores, rows = length(scores), bits = pack_bits(positive),
                           weights = weights))
  found$estimate + found$influence
}

# Placements are centred on the mean AUC, not on their fold's, which has too few rows to spare one.
mean_fold_auc <- function(cv, rows) {
  weights <- case_weights(rows) %||% rep(1, rows$rows)
  class <- 2L - cv$label
  folds <- split(seq_len(rows$rows), match(cv$fold, cv$folds$fold))[!is.na(cv$folds$auc)]
  auc <- mean(cv$folds$auc, na.rm = TRUE)
  influence <- double(rows$rows)
  for (held in folds) {
    influence[held] <- (row_placements(cv$scores[held], cv$label[held], weights[held]) - auc) /
      sum_by_code(weights[held], class[held])[class[held]]
  }
  influence <- influence * sum_by_code(weights, class)[class] / length(folds)
  new_estimates(auc, influence, design_of(with_unit_codes(rows), class, 2L))
}

# As instability() takes it. `scores` has each model's for the rows, or NULL if it gave none.
new_probe <- function(scores, rows, factor) {
  positive <- is_positive(rows)
  if (any(lengths(scores) == 0) || all(positive) || !any(positive)) return(list(factor = factor))
  weights <- case_weights(rows) %||% rep(1, rows$rows)
  share <- class_shares(weights, 2L - positive)
  placements <- vapply(scores, row_placements, share, positive, weights)
  placements <- sweep(placements, 2, colSums(share * placements) / 2)
  list(placements = placements * share / sqrt(rows$counts %||% 1), factor = factor)
}

check_cv <- function(cv, name) {
  if (is.list(cv) && is.data.frame(cv$folds)) return(cv)
  abort("`", name, "` is damaged. Call ranker_cv() again.")
}

fold_table <- function(cv, conf.level) {
  numbers <- vapply(fold_tallies(cv), function(tally) {
    counts <- class_sums(tally)$rows
    c(sum(counts), counts[1], tally_auc_interval(tally, conf.level))
  }, c(n = 0, positives = 0, auc = 0, conf.low = 0, conf.high = 0))
  data.frame(fold = sort(unique(cv$fold)), t(numbers), row.names = NULL)
}

fold_tallies <- function(cv) {
  lapply(split(seq_along(cv$fold), match(cv$fold, sort(unique(cv$fold)))), function(rows) {
    tally_scores(cv$scores[rows], cv$label[rows], cv$weights[rows], cv$counts[rows])
  })
}

#' @export
print.rocrank_cv <- function(x, ...) {
  if (inherits(x, "rocrank_list")) {
    cat("Validated AUC in each group\n")
    print(summary(x), digits = 3, row.names = FALSE)
    return(invisible(x))
  }
  repeats <- check_cv(x, "x")$held_out$validation$repeats
  plain <- is.null(x[["apparent"]])
  writeLines(c(
    if (plain) paste0("Cross-validation in ", counted(nrow(x$folds) / repeats, "fold"),
                      if (repeats > 1) paste(", drawn", repeats, "times")),
    if (!plain) paste("Correction for optimism by", counted(repeats, "bootstrap sample")),
    describe_rows(x$tally),
    sprintf("AUC %.3f %s", x$auc, if (plain) "on held-out rows, the mean over the folds" else
      sprintf("after correction; the apparent AUC is %.3f", x$apparent)),
    sprintf("%s%% interval %.3f to %.3f", 100 * attr(x$conf.int, "conf.level"), x$conf.int[1],
            x$conf.int[2])
  ))
  if (repeats == 1) print_head(x$folds, "\nfolds", "folds", 3)
  invisible(x)
}

#' @export
summary.rocrank_cv <- function(object, ...) {
  check_no_dots(...)
  if (inherits(object, "rocrank_list")) return(stack_groups(object, summary))
  rows <- check_cv(object, "object")$held_out$validation$rows
  data.frame(folds = nrow(object$folds), n = sum(rows), positives = rows[1],
             auc = object$auc, conf.low = object$conf.int[1], conf.high = object$conf.int[2])
}

#' @export
as.data.frame.rocrank_cv <- function(x, row.names = NULL, optional = FALSE, ...) {
  if (inherits(x, "rocrank_list")) return(stack_groups(x, as.data.frame))
  cv <- check_cv(x, "x")
  columns <- list(row = cv$row, fold = cv$fold, label = cv$label, score = cv$scores,
                  weights = cv$weights, counts = cv$counts)
  list2DF(Filter(Negate(is.null), columns))
}

#' @exportS3Method generics::tidy
tidy.rocrank_cv <- function(x, ..., conf.level = NULL) {
  if (asks_for_terms(...)) return(term_table(x))
  if (inherits(x, "rocrank_list")) return(stack_groups(x, tidy.rocrank_cv, conf.level = conf.level))
  fold_table(check_cv(x, "x"), check_conf_level(conf.level %||% attr(x$conf.int, "conf.level")))
}
