# The intervals and tests of auc_test(), which confint() and rank_summary() share.

# auc_test() on a drawn sample, with all of its design.
test_drawn <- function(d, score = d$score, ...) {
  label <- if (is.null(d$time)) d$label else new_surv(d$time, d$status)
  auc_test(score, label, weights = d$weights, cluster = d$cluster, block = d$block,
           horizon = d$horizon, threads = 1, ...)
}

# The positives are many; the sample favours high scores, and its weights undo that; or a cluster is
# worth one row.
shaped_designs <- function() {
  list(
    "10 to 1" = study_design(250, 25, auc = 0.9),
    "informative weights" = study_design(100, finish = function(d) {
      noise <- d$score - d$label * binormal_shift(0.75) + 0.3
      d$weights <- exp(-0.3 * noise + rnorm(length(noise), sd = 0.4))
      replace(d, "score", list(d$score + 0.3))
    }),
    "clusters of 4 copies" = study_design(40, finish = function(d) {
      rows <- rep(seq_along(d$label), 4)
      c(take(d[c("label", "score")], rows), list(cluster = rows))
    })
  )
}

infer_designs <- function() {
  heavy <- function(rows) rlnorm(rows, 0, 1.5)
  list(
    pairs = list(
      "2 positives, heavy ties" = study_design(2, 200, ties = TRUE),
      "3 positives, heavy ties" = study_design(3, 200, ties = TRUE),
      "5 positives, heavy ties" = study_design(5, 200, ties = TRUE),
      "weights and ties" = study_design(100, ties = TRUE, weights = heavy)
    ),
    shapes = c(shaped_designs(), list(
      "unequal spreads" = study_design(25, 250, auc = 0.9, finish = function(d) {
        shift <- binormal_shift(0.9)
        wider <- ifelse(d$label, 2 * (d$score - shift) + sqrt(2.5) * shift, d$score)
        replace(d, "score", list(wider))
      })
    )),
    scores = list(
      "3 scores, 5 positives" = study_design(5, 200, scores = 3),
      "3 scores, 10 + 10" = study_design(10, scores = 3),
      "5 scores, 25 + 25" = study_design(25, scores = 5),
      "5 scores, AUC 0.95" = study_design(40, auc = 0.95, scores = 5),
      "5 scores, 200 + 200" = study_design(200, scores = 5),
      "4 scores, heavy-tailed weights" = study_design(100, scores = 4, weights = heavy),
      "4 scores, 6 mixed clusters" = study_design(30, 60, scores = 4, cluster = dealt_to(6))
    ),
    groups = list(
      "10 against 200 positives, AUC 0.95" = study_design(210, auc = 0.95, finish = function(d) {
        replace(d, "by", list(seq_along(d$by) %% 21 == 0))
      }),
      "a small and a large group" = study_design(200, auc = 0.93, finish = function(d) {
        replace(d, "by", list(seq_along(d$by) %% 10 == 0))
      })
    )
  )
}

true_partial_area <- function(truth, fpr) fpr * mean(truth$roc(fpr * ppoints(2000, 0.5)))

# At the share of positives that the sample has. A jump in `phi` needs a fine grid.
true_w <- function(d, phi) {
  share <- weighted.mean(d$label, d$weights %||% rep(1, length(d$label)))
  fpr <- pnorm(seq(-8, 6, by = if (length(phi$jumps) > 0) 0.001 else 0.02))
  tpr <- d$truth$roc(fpr)
  below <- 1 - share * tpr - (1 - share) * fpr
  sum(diff(tpr) * phi$f((below[-1] + head(below, -1)) / 2)) / diff(range(tpr))
}

studied_infer <- function() {
  own <- infer_designs()
  all <- c("plain", "weights", "cluster", "block", "censored")
  some <- c("5 positives", "10 + 10", "AUC 0.5", "AUC 0.98", "heavy ties", "100 + 100",
            "heavy-tailed weights", "6 mixed clusters")
  partial <- c(some, "1 to 100", "unequal clusters", "20% censored", "unequal centres")
  halves <- c("10 positives", "10 + 10", "1 to 100", "AUC 0.98", "heavy ties", "500 + 500",
              "weights", "unequal clusters", "6 mixed clusters", "unevenly mixed clusters",
              "matched sets", "20% censored", "groups")
  covers <- function(...) function(d) is_covered(d$truth$auc, test_drawn(d, ...)$conf.int)
  paired <- function(...) function(d) test_drawn(d, d$scores, ...)$p.value
  between <- function(...) function(d) test_drawn(d, by = d$by, ...)$p.value
  against_delong <- function(test) {
    function(d) c(test()(d), suppressWarnings(test(interval = "wald")(d)))
  }
  covers_w <- function(phi, ...) {
    function(d) is_covered(true_w(d, phi), test_drawn(d, phi = phi, B = 200, ...)$conf.int)
  }
  # The first group keeps the first score, which has the gain.
  with_better_group <- function(d) {
    replace(d, "score", list(ifelse(d$by == 1, d$score, d$scores[, 2])))
  }
  unequal <- c(setdiff(some, c("AUC 0.5", "heavy ties")), "1 to 100", "unequal clusters")
  top <- list("25 + 25, AUC 0.95" = study_design(25, auc = 0.95))
  high <- list("100 + 100, AUC 0.95" = study_design(100, auc = 0.95))
  powered <- function(n, m = n, gain, ...) study_design(n, m, auc = 0.7, gain = gain, ...)
  requested <- function(...) study_method(..., on_request = TRUE)
  spread <- function(sigma) function(rows) rlnorm(rows, 0, sigma)
  unequal_clusters <- function(count) dealt_to(count, seq_len(count)^2 + count)
  against_wild <- function(d, by = NULL) {
    scores <- if (is.null(by)) d$scores else d$score
    c(test_drawn(d, scores, by = by)$p.value,
      saddlepoint_p(wild_terms_by_pairs(scores, d$label, d$weights, d$cluster, by)))
  }
  sketched <- list(
    "5 + 150" = powered(5, 150, 0.22), "10 + 150" = powered(10, 150, 0.2),
    "40 + 150, spread weights" = powered(40, 150, 0.18, weights = spread(1)),
    "100 + 100, wild weights" = powered(100, gain = 0.2, weights = spread(2)),
    "8 unequal clusters" = powered(80, gain = 0.2, cluster = unequal_clusters(8)),
    "20 unequal clusters" = powered(120, gain = 0.2, cluster = unequal_clusters(20))
  )
  sketched_groups <- list(
    "10 + 100 a group, mild weights" = powered(20, 200, 0.2, weights = spread(0.6)),
    "40 + 100 a group, heavy-tailed weights" = powered(80, 200, 0.2, weights = spread(1.5)),
    "12 clusters a group" = powered(120, gain = 0.2,
                                    cluster = function(label) seq_along(label) %% 24 + 1)
  )
  list(
    study_method("auc_test(): power for one score", "power", function(d) {
      test <- test_drawn(d)
      parts <- tapply(terms_by_pairs(d$score, d$label, 1 + 0 * d$score)^2, d$label, mean) *
        table(d$label)^2 / (table(d$label) - 1)
      t <- (test$estimate - 0.5) / sqrt(sum(parts))
      df <- min(sum(parts)^2 / sum(parts^2 / (table(d$label) - 1)), Inf, na.rm = TRUE)
      # The rival is Brunner and Munzel's test.
      c(test$p.value, 2 * pt(-abs(t), df))
    }, NULL, list("15 + 15" = study_design(15, auc = 0.77), "30 + 90" = study_design(30, 90, 0.66)),
    quick = "15 + 15"),
    study_method("auc_test(): power of the wild bootstrap", "power", against_wild, NULL, sketched,
                 quick = "8 unequal clusters"),
    study_method("auc_test(): two scores, small designs", "p", paired(), NULL, sketched,
                 with = list(gain = 0)),
    study_method("auc_test(): power for small groups", "power",
                 function(d) against_wild(with_better_group(d), d$by), NULL, sketched_groups),
    study_method("auc_test(): small groups", "p", between(), NULL, sketched_groups,
                 with = list(gain = 0), groups = TRUE),
    study_method("auc_test(): interval", "interval", covers(), all, c(own$pairs, own$shapes),
                 quick = c("one extreme weight", "matched sets")),
    study_method("auc_test(): one score", "p", function(d) {
      test_drawn(d, null = d$truth$auc)$p.value
    }, some),
    study_method("auc_test(): two scores", "p", paired(), all, own$pairs,
                 quick = c("2 positives", "one extreme weight")),
    study_method("auc_test(): difference", "interval", function(d) {
      is_covered(0.17, test_drawn(d, d$scores)$conf.int)
    }, c(unequal, "matched sets"), with = list(auc = 0.78, gain = 0.17)),
    study_method("auc_test(): difference of groups", "interval", function(d) {
      is_covered(0.17, test_drawn(with_better_group(d), by = d$by)$conf.int)
    }, c("10 + 10", "1 to 100", "500 + 500", "heavy-tailed weights", "unevenly mixed clusters"),
    with = list(auc = 0.78, gain = 0.17), groups = TRUE),
    study_method("auc_test(): many scores", "p", paired(), "scores", own$scores,
                 quick = "10 scores"),
    study_method("auc_test(): groups", "p", between(), halves, own$groups,
                 quick = "5 groups", groups = TRUE),
    study_method("auc_test(): scores in groups", "p", function(d) {
      test_drawn(d, d$scores, by = d$by)$p.value
    }, c("10 + 10", "100 + 100", "unevenly mixed clusters", "5 groups"), draws = 500,
    groups = TRUE),
    study_method("auc_test(): partial area", "interval", function(d) {
      is_covered(true_partial_area(d$truth, 0.2), test_drawn(d, fpr = 0.2)$conf.int)
    }, partial),
    study_method("auc_test(): two partial areas", "p", paired(fpr = 0.2), partial,
                 quick = "10 + 10"),
    study_method("auc_test(): partial areas of groups", "p", between(tpr = 0.8),
                 some[-1], own$groups, groups = TRUE),
    study_method("auc_test(): W", "interval", covers_w(phi_push(3)), some),
    study_method("auc_test(): W, unbounded", "interval", covers_w(phi_savage()),
                 c("10 + 10", "1 to 100", "100 + 100"), top),
    study_method("auc_test(): W with a jump", "interval", covers_w(phi_local(0.8)), some, top),
    study_method("auc_test(): W of two scores", "p", paired(phi = phi_push(3)), some),
    requested("auc_test(): Wald interval", "interval", covers(interval = "wald"), some,
                 quick = "AUC 0.98"),
    requested("auc_test(): Wald interval of W", "interval",
                 covers_w(phi_savage(), interval = "wald"), c("AUC 0.98", "100 + 100"), high),
    requested("auc_test(): bootstrap interval of W", "interval",
                 covers_w(phi_push(3), interval = "bootstrap"), c("AUC 0.98", "100 + 100"), high),
    requested("auc_test(): Wald test of scores", "p", paired(interval = "wald"),
                 c(some, "scores")),
    requested("auc_test(): bootstrap interval", "interval",
                 covers(interval = "bootstrap", B = 500), c(some, "1 to 100")),
    requested("auc_test(): bootstrap test of scores", "p",
                 paired(interval = "bootstrap", B = 500), c(some, "10 scores")),
    study_method("auc_test(): power for scores", "power", against_delong(paired), NULL, list(
      "25 + 25" = powered(25, gain = 0.13), "40 + 40" = powered(40, gain = 0.11),
      "40 + 400" = powered(40, 400, 0.08), "100 + 100" = powered(100, gain = 0.07),
      "3 scores, 50 + 50" = powered(50, gain = 0.1, scores = 3),
      "10 scores, 200 + 200" = powered(200, gain = 0.06, scores = 10)
    )),
    study_method("auc_test(): power for groups", "power", against_delong(function(...) {
      function(d) between(...)(with_better_group(d))
    }), NULL, list("50 + 50 a group" = powered(100, gain = 0.13),
                   "200 + 200 a group" = powered(400, gain = 0.07),
                   "3 groups of 100 + 100" = powered(300, gain = 0.09, groups = 3))),
    # The rival rejects as often as the plan promises.
    study_method("auc_power(): power promised", "power", function(d) {
      two <- d$correlation > 0
      p <- if (two) paired()(d) else test_drawn(d, null = d$null)$p.value
      c(p, runif(1) > d$power)
    }, NULL, list("0.7 against 0.5" = planned(0.7, 0.5), "0.85 against 0.75" = planned(0.85, 0.75),
                  "0.95 against 0.9, 1 to 4" = planned(0.95, 0.9, 4),
                  "two scores" = planned(0.85, 0.75, correlation = 0.5),
                  "two scores, 1 to 4" = planned(0.95, 0.85, 4, 0.5)))
  )
}

# The study that auc_power() plans for a power of 0.8.
planned <- function(auc, null, ratio = 1, correlation = 0) {
  plan <- auc_power(NULL, auc, 0.8, null, ratio, correlation = if (correlation > 0) correlation)
  study_design(plan$n, plan$negatives, auc = null, gain = auc - null, finish = function(d) {
    c(d, list(null = null, power = plan$power, correlation = correlation))
  })
}
