# Merging, printing and converting tallies.

#' @export
c.rocrank_tally <- function(...) {
  given <- unname(Filter(Negate(is.null), list(...)))
  tallies <- lapply(given, tally_of, "...", both_classes = FALSE)
  first <- tallies[[1]]
  for (other in tallies[-1]) check_mergeable(first, other)
  gather <- function(part) unlist(lapply(tallies, part), use.names = FALSE)
  score <- gather(function(tally) unclass(tally$score))
  if (!is_bare_number(first$score)) score <- typed_like(score, first$score)

  columns <- c("positives", "negatives", names(first$weighted))
  columns <- sapply(columns, simplify = FALSE, function(name) {
    gather(function(tally) tally[[name]] %||% tally$weighted[[name]])
  })
  sums <- sum_by_score(score, columns, first$direction)
  if (is.null(first$weighted)) {
    check_counts(sums$positives + sums$negatives, "counts")
  } else {
    sums$weighted <- sums[weighted_parts]
  }
  classes <- Reduce(merged_classes, lapply(tallies, `[[`, "classes"))
  new_tally(sums, score, first$direction, classes, sum(gather(function(tally) tally$dropped)))
}

# A class has no name of its own in a tally from bare counts, or in a batch that lacks it.
merged_classes <- function(a, b) {
  filled <- function(own, other) ifelse(own == names(own), other, own)
  classes <- filled(a, b)
  if (!identical(classes, filled(b, a)) || anyDuplicated(classes)) check_same(a, b, "classes")
  classes
}

has_class_names <- function(tally) any(tally$classes != names(tally$classes))

check_same <- function(a, b, what) {
  if (!identical(a, b)) {
    abort("The tallies cannot be merged: they differ in their ", what, " (", listed(quoted(a)),
          " against ", listed(quoted(b)), "). Make them alike.")
  }
}

check_mergeable <- function(a, b) {
  kind <- function(tally) if (tally$type %in% c("double", "integer")) "numeric" else tally$type
  weighting <- function(tally) if (is.null(tally$weighted)) "unweighted" else "weighted"
  check_same(kind(a), kind(b), "type of score")
  check_same(levels(a$score), levels(b$score), "levels")
  check_same(attr(a$score, "units"), attr(b$score, "units"), "units")
  check_same(a$direction, b$direction, "direction")
  check_same(weighting(a), weighting(b), "weights")
}

#' @export
as.data.frame.rocrank_tally <- function(x, ...) {
  if (inherits(x, "rocrank_list")) return(stack_tables(lapply(x, as.data.frame), "score_name"))
  tally <- tally_of(x, "x", both_classes = FALSE)
  list2DF(c(unclass(tally)[c("score", "positives", "negatives")], tally$weighted))
}

# "41 positives (Poor) and 72 negatives (Good)", and what else a reader must know of the rows.
describe_rows <- function(tally) {
  format_rows(c(sum(positive_rows(tally)), sum(negative_rows(tally))), tally,
              !is.null(tally$weighted), tally$sample$censoring)
}

# `about` has the `classes`, the `direction` and the rows `dropped`. `lower` names the scores that
# run the other way, if only some do.
format_rows <- function(rows, about, weighted, censoring, lower = NULL) {
  validation <- about[["sample"]]$validation
  if (!is.null(validation)) rows <- validation$rows
  if (!is.null(validation$censored)) censoring$censored_rows <- validation$censored
  names <- sprintf(" (%s)", about$classes)
  names[about$classes == c("positive", "negative")] <- ""
  each <- sprintf("%s %s%s%s", format_count(rows), c("positive", "negative"),
                  c("s", "")[1 + (rows == 1)], names)
  paste(collapse = "", c(
    each[1], " and ", each[2], if (weighted) ", weighted",
    if (any(about$direction == "lower")) "; lower scores mean positive",
    if (!is.null(lower)) c(" for ", listed(lower)),
    if (!is.null(censoring)) c("; ", format_censored(censoring)),
    if (!is.null(about[["sample"]]$adjustment %||% about[["extra"]]$adjust)) {
      "; adjusted for covariates"
    },
    if (about$dropped > 0) c("; ", counted(about$dropped, "row"), " with missing values dropped")
  ))
}

#' @export
print.rocrank_tally <- function(x, ...) {
  single <- !inherits(x, "rocrank_list")
  tallies <- lapply(if (single) list(x) else x, tally_of, "x", both_classes = FALSE)
  for (j in seq_along(head(tallies, 10))) {
    tally <- tallies[[j]]
    if (tally$type == "integer64") need_package("bit64", "Printing integer64 scores")
    name <- if (!single) c(if (j > 1) "\n", encodeString(names(tallies)[j]), ": ")
    cat(name, "Tally of ", counted(length(tally$score), "distinct score"), "\n",
        describe_rows(tally), "\n", sep = "")
    print(head(as.data.frame(tally), 10), row.names = FALSE)
    print_more(length(tally$score) - 10, "score")
  }
  print_more(length(tallies) - 10, "tally", "tallies")
  invisible(x)
}
