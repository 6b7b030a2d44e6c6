export_calls_curves <- function(table) {
  risky <- function(name, ...) list(name, prob = plogis(table$size), label = table$y, ...)
  list(risky("empirical_calibration"), risky("net_benefit", threshold = 1:3 / 4, conf.level = 0.9),
       list("point_test", score = table[c("size", "age")], label = table$y, fpr = 0.2))
}

binding_calls_curves <- function(table) {
  curve <- empirical_roc(y ~ size, table, cluster = rep(1:20, 4))
  list(list("operating_point", roc = curve, conf.level = 0.9),
       list("partial_auc", roc = curve, fpr = 0.2, conf.level = 0.9))
}
