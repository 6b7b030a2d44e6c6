# Tests on a split: a ranker learns on half of the rows, and is measured on the other half.

# A learner's model of the rows `learn`.
learner_fit <- function(pool, ranker, learn, label = pool$first) {
  arguments <- list(quote(rows), quote(label))
  learn <- which(learn)
  if (ranker$name != "custom") {
    arguments <- c(arguments, weights = quote(weights), threads = pool$threads, ranker$settings)
  } else if (!is.null(pool$weights)) {
    # A user's function takes no weights, so its rows are drawn in proportion to them.
    learn <- learn[sample.int(length(learn), replace = TRUE, prob = pool$weights[learn])]
  }
  given <- list(rows = pool_rows(pool, learn), label = label[learn], weights = pool$weights[learn])
  fit <- with_context(eval(as.call(c(ranker$learner, arguments)), given), "`ranker` failed")
  list(name = ranker$name, family = ranker$name, fit = fit)
}

learner_scores <- function(model, rows, threads) {
  suppressWarnings(classes = "rocrank_unseen",
                   score_rows(model$fit, rows, threads, "The model that `ranker` returned"))
}

# The `model` of the rows `learn`, and its `score` of every row.
half_fit <- function(pool, plan, ranker, learn, label = pool$first) {
  if (is.null(ranker$families)) {
    model <- learner_fit(pool, ranker, learn, label)
    score <- learner_scores(model, pool_rows(pool, TRUE), pool$threads)
  } else {
    design <- new_design(replace(pool, "group", list(2L - label)), choosing_permutations, learn)
    model <- family_model(plan, weigh_sources(plan, design, pool$threads))
    score <- c(family_scores(model, plan$views, pool$threads))
  }
  list(model = model, score = score, learn = learn)
}

one_family <- function(model, p) {
  list2DF(list(family = model$family, p.value = p, share = 1, ranker = model$name))
}

# Each row's share of W, less the mean share.
centred_row_scores <- function(score, phi) {
  tally <- tally_scores(score, logical(length(score)), placed = TRUE)
  scores <- tie_scores(tally, phi)[tally$place]
  scores - mean(scores)
}

# The held-out half's labels are permuted against its scores. With `method = "permutation"` the
# other half's are permuted too, and the ranker learns again each time.
split_test <- function(pool, plan, settings) {
  if (!is.null(pool$weights)) return(weighted_test(pool, plan, settings))
  phi <- settings$phi %||% phi_mww()
  learn <- learning_half(pool)
  half <- half_fit(pool, plan, settings$ranker, learn)
  refits <- settings$method == "permutation"
  held <- new_design(pool, 0, !learn)
  held$key <- settings$key %||% held$key
  unit <- held$unit[!learn]
  unit_sums <- function(score) {
    rowsum(centred_row_scores(score[!learn], phi)[unit > 0], unit[unit > 0])
  }
  sums <- unit_sums(half$score)
  learning <- if (refits) new_design(pool, 0, learn, bundle = FALSE)
  permuted_w <- function(index) {
    if (refits && index > 0) {
      label <- c(FALSE, first_group(learning, index))[learning$unit + 1]
      sums <- unit_sums(half_fit(pool, plan, settings$ranker, learn, label)$score)
    }
    sum(sums[first_group(held, index)])
  }
  old <- options(rocrank.progress = FALSE)
  on.exit(options(old))
  test <- permute_until_safe(function(B) {
    list(p.value = observed_rank_p(vapply(0:B, permuted_w, 0)), parameter = c(permutations = B))
  }, settings$alpha, settings$B, most = if (refits) max(999, ceiling(2 / settings$alpha)) else Inf)
  w <- empirical_w(half$score[!learn], pool$first[!learn], phi, threads = pool$threads)
  c(test, list(statistic = c("held-out W" = w[[1]]), half = half,
               families = one_family(half$model, test$p.value)))
}
