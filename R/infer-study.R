# A "study" is the estimates that auc_test() reports on:
# * fits, named; `kind`: "one", "scores" or "groups".
# * covariance: NULL if the fits are independent.
# * phi, share, and the population's `range` of W at that share.
# * input, and `inputs` with the rows of each fit, if rows or clusters tie the fits together.
# * position, once it is prepared: see positions_of().
# * tally: one that describes all the rows.

most_compared <- 1000

# The distinct values of `by` or `cluster`, and the place of each row among them.
group_codes <- function(values, name, sorted) {
  if (is.raw(values) || is.complex(values)) {
    abort("`", name, "` must be a factor, text, numbers or dates, not ", describe(values), ".")
  }
  if (inherits(values, "integer64")) {
    need_package("bit64", paste0("An integer64 `", name, "`"))
    distinct <- as.character(if (sorted) sort(unique(values)) else unique(values))
    return(list(values = distinct, code = match(as.character(values), distinct)))
  }
  if (!is.null(dim(values))) dim(values) <- NULL
  distinct <- unique(values)
  if (sorted) distinct <- sort(distinct)
  plain <- function(x) as.vector(unclass(x))
  list(values = distinct, code = match(plain(values), plain(distinct)))
}

# Whether each cluster has one of `values` only. Clusters are numbered as they first appear.
is_nested <- function(cluster, values) all(values == values[!duplicated(cluster)][cluster])

# One input for each group.
split_input <- function(input, code) {
  lapply(unname(split(seq_len(input$rows), code)), keep_rows, input = input,
         positive = is_positive(input))
}

check_compared <- function(count, what) {
  if (count > most_compared) {
    abort("There are ", format_count(count), " ", what, ", and at most ",
          format_count(most_compared), " can be compared. For a table, use rank_summary().")
  }
}

study_of_rows <- function(input, phi) {
  clustered <- !is.null(input$extra[["cluster"]])
  if (clustered) input$extra$cluster <- group_codes(input$extra$cluster, "cluster", FALSE)$code
  study <- if (is.null(input$extra[["by"]])) {
    study_of_scores(input, phi, clustered)
  } else {
    study_of_groups(input, phi, clustered)
  }
  study$threads <- input$threads
  study
}

study_of_scores <- function(input, phi, clustered) {
  names <- score_names(input)
  check_compared(length(names), "scores")
  several <- length(names) > 1
  tallies <- lapply(seq_along(names), function(j) tally_rows(input, j, several || clustered))
  inputs <- if (several || clustered) rep(list(input), length(names))
  study <- new_study(setNames(tallies, names), if (several) "scores" else "one", phi, input, inputs)
  if (several) study$covariance <- terms_covariance(study$fits)
  study
}

study_of_groups <- function(input, phi, clustered) {
  if (score_count(input) > 1) {
    abort("`by` compares groups on one score, but there are ", score_count(input), ". Test each ",
          "score in turn, or use rank_summary() for a table of them all.")
  }
  groups <- group_codes(input$extra$by, "by", TRUE)
  if (length(groups$values) < 2) abort("`by` has one group only, and a comparison needs two.")
  check_compared(length(groups$values), "groups")
  input$extra$by <- groups$code
  inputs <- split_input(input, groups$code)
  tallies <- setNames(lapply(inputs, tally_rows, blocks = clustered), as.character(groups$values))
  study <- new_study(tallies, "groups", phi, input, if (clustered) inputs)
  if (clustered && !is_nested(input$extra$cluster, groups$code)) {
    study$covariance <- terms_covariance(study$fits, max(input$extra$cluster))
  }
  study
}

# Tallies have no rows to pair, so several can only be independent groups, which `by` names.
study_of_tallies <- function(score, tallies, by, phi, threads) {
  lapply(tallies, check_sampled)
  several <- length(tallies) > 1
  if (!is.null(by) && (!several || !is.atomic(by) || length(by) != length(tallies) || anyNA(by))) {
    abort("With tallies or curves, `by` gives one name to each of a list of them. To split rows ",
          "into groups, give the scores and labels.")
  }
  if (several && is.null(by)) {
    sizes <- unique(lapply(tallies, function(tally) class_sums(tally)$rows))
    if (is.object(score) || length(sizes) == 1) {
      abort("These curves or tallies may come from the same rows, and a paired test needs the ",
            "rows: use auc_test(label ~ a + b, data). If they are separate groups, name them in ",
            "`by`.")
    }
  }
  check_compared(length(tallies), "groups")
  if (!is.null(by)) names(tallies) <- as.character(by)
  study <- new_study(tallies, if (several) "groups" else "one", phi)
  study$tally$dropped <- sum(fit_values(tallies, "dropped"))
  study$threads <- threads
  study
}

# A tally of one block, with the rows of all the groups.
pooled_counts <- function(tallies) {
  total <- function(part) sum(vapply(tallies, function(tally) sum(part(tally)), 0))
  pooled <- tallies[[1]]
  pooled$positives <- total(function(tally) tally$positives)
  pooled$negatives <- total(function(tally) tally$negatives)
  pooled$weighted <- if (!is.null(pooled$weighted)) {
    list(positive_rows = total(positive_rows), negative_rows = total(negative_rows))
  }
  pooled
}

new_study <- function(tallies, kind, phi, input = NULL, inputs = NULL) {
  pooled <- pooled_counts(if (kind == "groups") tallies else tallies[1])
  share <- positive_share(pooled)
  fits <- Map(fit_tally, tallies, list(phi), share, inputs %||% list(NULL))
  if (kind == "groups" && !is_auc(phi)) fits <- on_one_range(fits)
  list(fits = fits, kind = kind, phi = phi, share = share, range = w_range(phi, share),
       input = input, inputs = inputs, tally = pooled)
}

# The bias of W depends on the number of rows, so each group is given that of the largest.
on_one_range <- function(fits) {
  measured <- !is.na(fit_values(fits, "estimate"))
  range <- fits[[which.max(measured * vapply(fits, function(fit) sum(fit$rows), 0))]]$range
  fits[measured] <- lapply(fits[measured], function(fit) {
    stretch <- width_of(range) / width_of(fit$range)
    fit$estimate <- carry_over(fit$estimate, fit$range, range)
    fit$range <- range
    fit$terms <- if (!is.null(fit$terms)) fit$terms * stretch
    fit[c("variance", "parts")] <- lapply(fit[c("variance", "parts")], `*`, stretch^2)
    fit
  })
  fits
}
