# How ranker_boost() fits: a linear start, one or two base learners, and their blend.

# Beyond these many rows trees find slopes by themselves, and a second base learner adds little.
most_rows_for_start <- 2e4
most_rows_for_blend <- 2e5

learn_boost <- function(input, settings) {
  input <- with_training(input, boost_folds(input, settings))
  validated <- input$training$held_folds > 0
  learners <- base_learners(input, settings)
  start <- if (validated && unrepeated_rows(input) <= most_rows_for_start) {
    linear_start(input, settings)
  } else {
    constant_start(input)
  }
  sums <- level_sums(input$training)
  held <- if (validated) seq_len(input$training$held_folds) else 0
  values <- Map(level_values_of, sums, rep(held, each = length(sums)))
  grown <- lapply(learners, function(learner) {
    boost_trees(input, settings, learner, values, if (learner$started) start$scores)
  })
  shares <- blend_shares(grown, settings$phi, input)
  kept <- shares > 0
  scores <- blended_scores(grown, shares[1])
  scores <- coarse_scores(if (validated) aligned_folds(scores, input) else scores)
  start <- shrunk_start(start$rule, shares[1], input)
  list(input = input, held_out = if (validated) scores, scores = if (!validated) scores,
       rule = boost_rule(input, start, values, grown[kept], shares[kept]),
       styles = base_learner_table(learners, grown, shares, input),
       history = if (validated) lapply(grown, `[[`, "w"))
}

boost_folds <- function(input, settings) {
  if (!is.null(settings$rounds)) return(no_folds)
  if (is.null(settings$folds)) return(default_folds(input))
  if (settings$folds > rarer_rows(input)) {
    abort("`folds` is ", settings$folds, ", but the rarer class has only ",
          counted(rarer_rows(input), "row"), ". Lower it, or set `rounds` instead.")
  }
  c(dealt = settings$folds, held = settings$folds)
}

# Small trees that correct a linear start suit a smooth signal in much noise. Deep trees with random
# cuts suit local structure. More rows support more leaves, more bins and a closer search.
base_learners <- function(input, settings) {
  rows <- unrepeated_rows(input)
  sized <- function(size, least, most) round(clamped(size, least, most))
  validated <- input$training$held_folds > 0
  rounds <- settings$rounds %||% if (!validated) 100
  small <- list(
    started = TRUE, leaves = settings$leaves %||% sized(sqrt(rows) / 8, 4, 128),
    rate = settings$rate %||% clamped(0.1 * (rows / 1e4)^0.25, 0.05, 0.2),
    rate_growth = if (is.null(settings$rate) && is.null(rounds)) 0.01 else 0,
    most_cuts = sized(2 * sqrt(rows), 24, 254), cuts_tried = sized(rows / 200, 8, 254),
    columns_tried = ceiling(length(input$x) / 2), bagged = settings$randomize,
    slack = copies_slack(input), least_rounds = rounds %||% 10, most_rounds = rounds %||% 5000
  )
  if (!settings$randomize) small[c("cuts_tried", "columns_tried")] <- list(254, length(input$x))
  blended <- all(validated, settings$randomize, is.null(settings$leaves))
  if (!blended || rows > most_rows_for_blend) return(list(small = small))
  deep <- list(started = FALSE, leaves = sized(sqrt(rows), 16, 64),
               cuts_tried = sized(rows / 5000, 1, 254))
  list(small = small, deep = modifyList(small, deep))
}

# If some training rows are copies, some new rows will probably be too, and later rounds and deep
# trees learn those by heart. They are preferred while they cost other rows no more W than this.
copies_slack <- function(input) {
  copies <- input$copies %||% 0
  if (copies < 1 / 3) copies / 50 else 0
}

# The first base learner's share is the quarter with the best held-out W; of equals, the most even.
blend_shares <- function(grown, phi, input) {
  if (length(grown) == 1) return(1)
  shares <- c(2, 3, 1, 4, 0) / 4
  w <- vapply(shares, function(share) scaled_w(blended_scores(grown, share), phi, input), 0)
  merit <- round(w - shares * copies_slack(input), 10)
  best <- shares[if (max(w) > convincing_w(phi, input)) which.max(merit) else 1]
  c(best, 1 - best)
}

blended_scores <- function(grown, share) {
  if (share == 1) grown[[1]]$scores else share * grown[[1]]$scores + (1 - share) * grown[[2]]$scores
}

# Calibration and strata need no more than five digits of very many scores, and then take far less
# memory. The strata's cuts are short decimals, so rounding down carries no row across one.
coarse_scores <- function(scores) {
  width <- max(scores, na.rm = TRUE) - min(scores, na.rm = TRUE)
  if (length(scores) <= 5e5 || width < 1e-6) return(scores)
  steps <- 10^(4 - floor(log10(width)))
  floor(scores * steps) / steps
}

# The other base learner starts from the constant.
shrunk_start <- function(rule, share, input) {
  if (share == 0) return(constant_start(input)$rule)
  rule$intercept <- share * rule$intercept + (1 - share) * base_logit(input)
  rule$slopes <- share * rule$slopes
  rule$effects <- lapply(rule$effects, function(effects) if (!is.null(effects)) share * effects)
  rule$importance <- share * rule$importance
  rule
}

base_learner_table <- function(learners, grown, shares, input) {
  each <- function(parts, name) unname(lapply(parts, `[[`, name))
  held <- input$training$held_folds
  rounds <- lengths(each(grown, "sizes")) / max(1, held)
  list2DF(list(
    style = names(learners), share = shares, members = rep(max(1, held), length(shares)),
    rounds = rounds, leaves = as.double(each(learners, "leaves")),
    rate = as.double(each(learners, "rate")),
    w = mapply(`[`, each(grown, "w"), rounds + if (held > 0) 1 else NA)
  ))
}

# The weight of a row's loss at each rank: phi's slope, blurred over a tenth of the list so that a
# jump counts, and with a floor so that no row is forgotten.
phi_emphasis <- function(phi) {
  floor <- 0.2
  blur <- 0.1
  u <- seq(0, 1, length.out = 65)
  rises <- diff(phi$values[seq(1, phi_steps + 1, length.out = length(u))])
  near <- dnorm(outer(u, (u[-1] + u[-length(u)]) / 2, "-") / blur)
  slope <- drop(near %*% rises) / rowSums(near)
  emphasis <- floor + (1 - floor) * slope / mean(slope)
  if (all(abs(emphasis - 1) < 1e-9)) c(1, 1) else emphasis
}

base_logit <- function(input) {
  classes <- input$training$classes
  log(max(classes[["positive"]], 1e-100) / max(classes[["negative"]], 1e-100))
}

constant_start <- function(input) {
  rule <- blank_linear_rule(input, 1L, used = FALSE)
  rule$intercept <- base_logit(input)
  list(rule = rule)
}

# Each fold model starts from the linear rule of its own rows, and the model from their mean.
linear_start <- function(input, settings) {
  blank <- blank_linear_rule(input, 1L, used = settings$monotone == 0, winsorise = TRUE)
  path <- maximise_w(input, blank, settings$phi, ridge_path(input, fall = 8), refit = FALSE,
                     precision = 0.02)
  convinced <- path$held_w[path$best] > convincing_w(settings$phi, input)
  line <- if (convinced) logit_line(path$held_out, input) else cautious_line(path$held_out, input)
  models <- matrix(path$models, ncol = input$training$held_folds)
  scores <- lapply(seq_len(ncol(models)), function(m) {
    linear_scores(filled_rule(blank, models[, m], line), input$x, input$threads)
  })
  list(rule = filled_rule(blank, path$coefficients, line, path$squares), scores = unlist(scores))
}

# Spreads the scores over about a logit, whatever the labels say.
cautious_line <- function(scores, input) {
  spread <- sd(scores, na.rm = TRUE)
  slope <- if (isTRUE(spread > 1e-10)) 0.5 / spread else 0
  c(intercept = base_logit(input) - slope * mean(scores, na.rm = TRUE), slope = slope)
}

boost_trees <- function(input, settings, learner, values, start) {
  learner$monotone <- if (any(settings$monotone != 0)) settings$monotone
  .Call(C_boost_fit, list(
    data = input$training, learner = learner, start = start, base = base_logit(input),
    phi = phi_on_auc_scale(settings$phi, input), emphasis = phi_emphasis(settings$phi),
    convincing = convincing_w(settings$phi, input), key = draw_key(), threads = input$threads,
    level_values = lapply(values, `[[`, "by_fold"), progress = progress_label("Boosting")
  ))
}

# The rule of the trees that `grown` holds for each base learner, weighted by `shares`.
boost_rule <- function(input, start, values, grown, shares) {
  models <- max(1, input$training$held_folds)
  join <- function(part) unlist(lapply(unname(grown), `[[`, part))
  weighted <- function(part) Map(`*`, lapply(unname(grown), `[[`, part), shares / models)
  feature <- join("feature")
  used <- which(tabulate(feature, length(values)) > 0)
  columns <- (used - 1L) %% length(input$x) + 1L
  pad <- function(own, slots) if (slots > 0) c(own$stored, double(slots - length(own$stored)))
  # Twice the log-likelihood that a term of the start gains is about its variance times the
  # information, which puts it on the scale of the trees' gains.
  start_gains <- start$importance^2 * information(input$training$classes)
  list(start = start, columns = columns, cuts = grown[[1]]$cuts[used],
       level_values = Map(pad, values[used], level_slots(input$encoder)[columns]),
       sizes = join("sizes"), leaf = join("leaf"), feature = match(feature, used),
       bin = join("bin"), moves_missing = join("moves_missing"),
       values = unlist(weighted("values")),
       importance = Reduce(`+`, weighted("gains"), start_gains))
}

# src/core/boost/predict.h lists the sums, and what each needs in `...`.
boost_sums <- function(rule, columns, sum, threads, ...) {
  .Call(C_boost_sums, list(x = columns, rule = rule, sum = sum, threads = threads, ...,
                           progress = progress_label("Scoring")))
}
