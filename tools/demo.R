# Learns a ranking of diabetes risk, measures it on held-out rows, and tests whether the two
# classes differ. The argument is the file for the plot.

library(rocrank)
set.seed(1)
training <- MASS::Pima.tr
held_out <- MASS::Pima.te

fit <- ranker_histogram(type ~ glu + age, training)
print(fit)

score <- predict(fit, held_out)
cat(sprintf("\nOn %d held-out rows: AUC %.3f; W %.3f with phi_push(3)\n", nrow(held_out),
            empirical_auc(score, held_out$type), empirical_w(score, held_out$type, phi_push(3))))

plot_file <- commandArgs(TRUE)[1]
pdf(plot_file, width = 5, height = 5)
plot(empirical_roc(score, held_out$type), main = "Histogram rule on held-out rows")
invisible(dev.off())
cat("The ROC curve is in", plot_file, "\n")

classes <- split(training[names(training) != "type"], training$type)
print(homogeneity_test(classes$Yes, classes$No, ranker = "histogram"))
