# Draws the README's picture.

library(rocrank)
set.seed(1)
held_out <- MASS::Pima.te
boost <- ranker_boost(type ~ ., MASS::Pima.tr)
tree <- ranker_tree(type ~ ., MASS::Pima.tr, max_leaves = 3)
scores <- data.frame(Boosting = predict(boost, held_out), `Three strata` = predict(tree, held_out),
                     `Body mass index` = held_out$bmi, check.names = FALSE)

png("man/figures/roc.png", width = 800, height = 800, res = 150)
plot(empirical_roc(scores, held_out$type), main = "Diabetes, on held-out rows")
invisible(dev.off())
