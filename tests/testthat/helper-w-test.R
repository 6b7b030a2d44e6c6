sides <- c("two.sided", "less", "greater")

p_values <- function(...) {
  vapply(sides, function(side) {
    suppressWarnings(w_test(..., alternative = side)$p.value, "rocrank_warning")
  }, 0, USE.NAMES = FALSE)
}

binding_calls_w_test <- function(table) {
  lapply(c("exact", "permutation"), function(method) {
    list("w_test", score = table$size[1:12], label = rep(c("a", "b", "c"), 4),
         block = rep(1:2, each = 6), method = method, B = 99)
  })
}

studied_w_test <- function() {
  p <- function(..., label = function(d) d$label) {
    function(d) w_test(d$score, label(d), block = d$block, B = 199, conf.level = NULL, ...)$p.value
  }
  null <- list(auc = 0.5)
  groups <- function(d) factor(sample(max(3, nlevels(d$by)), length(d$score), TRUE))
  many <- c("5 + 5", "heavy ties", "groups", "block")
  shift <- function(d) {
    limits <- w_test(d$score, d$label, block = d$block, method = "permutation", B = 1)$shift
    limits[[2]] <= binormal_shift(d$truth$auc) && binormal_shift(d$truth$auc) <= limits[[3]]
  }
  list(
    study_method("w_test()", "p", p(), c("plain", "block"), with = null, quick = "matched sets"),
    study_method("w_test(), asymptotic", "p", p(phi = phi_push(4), method = "asymptotic"),
                 c("plain", "block"), with = null, quick = "5 positives"),
    study_method("w_test(), several groups", "p", function(d) {
      w_test(d$score, groups(d), block = d$block, B = 199, conf.level = NULL)$p.value
    }, setdiff(many, "groups"), with = null, draws = 500),
    study_method("w_test(), asymptotic, several groups", "p",
                 p(method = "asymptotic", phi = phi_savage(), label = groups),
                 c("5 + 5", "heavy ties", "5 groups"),
                 list("60 groups of 10" = study_design(300, groups = 60)), with = null,
                 draws = 500),
    study_method("w_test(), asymptotic trend", "p",
                 p(method = "asymptotic", label = function(d) ordered(groups(d))),
                 c("5 + 5", "heavy ties", "5 groups", "block"), with = null, draws = 500),
    study_method("w_test(), least adjusted p-value of pairs", "p", function(d) {
      min(w_test(d$score, groups(d), block = d$block, B = 199, conf.level = NULL)$pairs$p.holm)
    }, c("heavy ties", "5 groups", "unequal centres"), with = null, draws = 500),
    study_method("w_test(), shift", "interval", shift,
                 c(setdiff(names(design_families$plain), "heavy ties"), "block"))
  )
}
