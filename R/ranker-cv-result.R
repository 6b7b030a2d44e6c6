# The result of ranker_cv(), and its interval.

# `parts` are the rows that each repeat held out, with their predictions as `x`.
new_cv <- function(input, parts, instability, conf.level, optimism = NULL) {
  stacked <- function(part) do.call(c, lapply(parts, part))
  unit <- fold_units(input)
  index <- stacked(function(rows) rows$extra$index)
  held <- keep_rows(input, index)
  held$counts <- stacked(function(rows) rows$counts)
  held$x <- list(score = stacked(function(rows) rows$x$score),
                 prob = stacked(function(rows) rows$x$prob))
  held$extra <- Filter(length, list(
    cluster = if (length(parts) > 1 || anyDuplicated(unit)) unit[index],
    censoring_by = held$extra[["censoring_by"]], fold = stacked(function(rows) rows$fold)
  ))
  input <- if (is.null(held[["outcome"]])) held else suppressWarnings(at_horizon(held))
  extra <- c(input$extra, list(score = input$x$score, row = input$origin))
  cv <- structure(
    list(auc = NA_real_, folds = NULL, scores = extra$score, label = is_positive(input),
         fold = extra[["fold"]], row = extra$row, weights = input$weights, counts = input$counts,
         classes = input$classes, dropped = input$dropped),
    class = "rocrank_cv"
  )
  numbers <- vapply(fold_tallies(cv), function(tally) {
    rows <- tally_class_rows(tally)
    c(rows[[1]] + rows[[2]], rows[[1]], tally_auc_interval(tally, conf.level))
  }, c(n = 0, positives = 0, auc = 0, conf.low = 0, conf.high = 0))
  cv$folds <- data.frame(fold = sort(unique(cv$fold)), t(numbers), row.names = NULL)
  lacking <- sum(is.na(cv$folds$auc))
  if (lacking == nrow(cv$folds)) abort("None of `folds` has both classes. Use larger folds.")
  if (lacking > 0) {
    warn("The mean AUC leaves out ", counted(lacking, "fold"), " with one class only.")
  }
  cv$auc <- mean(cv$folds$auc, na.rm = TRUE)
  input$extra <- extra[intersect(c("cluster", "subject"), names(extra))]
  cv$estimate <- cv_estimate(cv, input, instability)
  cv$conf.int <- structure(c(estimate_limits(list(cv$estimate), conf.level)),
                           conf.level = conf.level)
  cv$tally <- tally_rows(replace(input, "x", list(cv$scores)))
  cv$tally$instability <- instability
  cv$held_out <- held
  cv
}

# Each row's share of the other class that it is rightly ranked against, ties at a half.
row_placements <- function(scores, positive, weights) {
  tally <- tally_scores(scores, positive, weights, blocks = TRUE)
  above <- function(weight) ((cumsum(weight) - weight / 2) / sum(weight))[tally$block]
  ifelse(positive, 1 - above(tally$negatives), above(tally$positives))
}

# Placements are centred on the mean AUC, not on their fold's, which has too few rows to spare one.
cv_estimate <- function(cv, input, instability) {
  weights <- case_weights(input) %||% rep(1, input$rows)
  folds <- split(seq_len(input$rows), match(cv$fold, cv$folds$fold))[!is.na(cv$folds$auc)]
  influence <- double(input$rows)
  for (rows in folds) {
    positive <- cv$label[rows]
    totals <- c(sum(weights[rows][!positive]), sum(weights[rows][positive]))
    influence[rows] <- (row_placements(cv$scores[rows], positive, weights[rows]) - cv$auc) /
      totals[positive + 1]
  }
  influence <- influence * (input$weights %||% 1) * sqrt(1 + instability) / length(folds)
  estimate <- new_estimate(cv$auc, influence, design_of(input, classes = 2))
  estimate[setdiff(names(estimate), c("influence", "ids"))]
}

# The share of the placements' variance that comes from the training rows. The covariance between
# folds is at most that share of the variance within them, by Cauchy and Schwarz. `probed` has each
# fold model's scores of the input's rows, or NULL where it could give none.
fit_instability <- function(probed, input, factor) {
  positive <- is_positive(input)
  if (any(lengths(probed) == 0) || all(positive) || !any(positive)) return(1)
  weights <- case_weights(input) %||% rep(1, input$rows)
  share <- weights / c(sum(weights[!positive]), sum(weights[positive]))[positive + 1]
  placements <- vapply(probed, row_placements, share, positive, weights)
  placements <- sweep(placements, 2, colSums(share * placements) / 2)
  leverage <- share^2 / (input$counts %||% 1)
  folds <- length(probed)
  total <- sum(leverage * placements^2) / folds
  jackknife <- factor / folds * sum(leverage * (placements - rowMeans(placements))^2)
  if (total > 0) min(1, jackknife / total) else 0
}

check_cv <- function(cv, name) {
  if (is.list(cv) && is.data.frame(cv$folds)) return(cv)
  abort("`", name, "` is damaged. Call ranker_cv() again.")
}

fold_tallies <- function(cv) {
  lapply(split(seq_along(cv$fold), match(cv$fold, sort(unique(cv$fold)))), function(rows) {
    tally_scores(cv$scores[rows], cv$label[rows], cv$weights[rows], cv$counts[rows])
  })
}

#' @export
print.rocrank_cv <- function(x, ...) {
  positives <- sum(x$folds$positives)
  cat("Cross-validation in ", counted(nrow(x$folds), "fold"), "\n",
      describe_class_rows(c(positives, sum(x$folds$n) - positives, x$dropped), x$classes,
                          x$weights),
      sprintf("\nAUC %.3f on held-out rows, the mean over the folds\n", x$auc),
      sprintf("%s%% interval %.3f to %.3f\n", 100 * attr(x$conf.int, "conf.level"), x$conf.int[1],
              x$conf.int[2]), "\n", sep = "")
  print(head(x$folds, 20), digits = 3, row.names = FALSE)
  print_more(nrow(x$folds) - 20, "fold")
  invisible(x)
}

#' @export
summary.rocrank_cv <- function(object, ...) {
  check_no_dots(...)
  folds <- check_cv(object, "object")$folds
  data.frame(folds = nrow(folds), n = sum(folds$n), positives = sum(folds$positives),
             auc = object$auc, conf.low = object$conf.int[1], conf.high = object$conf.int[2])
}

#' @export
confint.rocrank_cv <- function(object, parm, level = attr(object$conf.int, "conf.level"), ...) {
  check_no_dots(...)
  estimate <- check_cv(object, "object")[["estimate"]]
  level <- check_conf_level(level, "level")
  if (!missing(parm)) check_parm(parm, "auc")
  matrix(estimate_limits(list(estimate), level), 1,
         dimnames = list("auc", limit_names(tails_of(level))))
}

#' @export
as.data.frame.rocrank_cv <- function(x, row.names = NULL, optional = FALSE, ...) {
  cv <- check_cv(x, "x")
  columns <- list(row = cv$row, fold = cv$fold, label = cv$label, score = cv$scores,
                  weights = cv$weights, counts = cv$counts)
  list2DF(Filter(Negate(is.null), columns))
}

#' @exportS3Method generics::tidy
tidy.rocrank_cv <- function(x, ...) check_cv(x, "x")$folds
