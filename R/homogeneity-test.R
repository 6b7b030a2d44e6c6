#' Do two samples come from the same distribution?
#'
#' @param x,y Vectors, matrices or data frames.
#' @param ranker,phi,method,B,cluster,conf.level,... Settings.
#' @return An `htest`.
#' @examples
#' homogeneity_test(iris[51:100, 1:4], iris[101:150, 1:4])
#' @export
homogeneity_test <- function(x, y, ranker = "auto", phi = NULL,
                             method = c("auto", "permutation", "split"), B = 999, cluster = NULL,
                             conf.level = 0.95, ...) {
  if (missing(x)) abort("`x` is missing. Give two samples, or a formula and its data.")
  if (inherits(x, "formula")) {
    pool <- pool_formula(x, if (!missing(y)) y, ..., .cluster = deferred(cluster))
    data_name <- deparse1(x)
  } else {
    if (missing(y)) abort("`y` is missing. Give the second sample.")
    data_name <- paste(sample_name(substitute(x), "x"), "and", sample_name(substitute(y), "y"))
    pool <- pool_samples(x, y, cluster, ...)
  }
  B <- check_whole(B, "B", most = 1e6)
  conf.level <- check_conf_level(conf.level)
  table <- code_pool(pool)
  plan <- family_plan(table, family_names, pool$threads)
  evidence <- if (nrow(plan$rankers) > 0) permute_families(pool, plan, B) else matrix(1, B + 1, 0)
  learn <- learning_half(pool)
  fit <- if (!is.null(learn) && nrow(plan$rankers) > 0) learn_family(pool, plan, learn) else
    list(name = "none", score = numeric(length(pool$first)))
  structure(c(
    list(p.value = labelling_p(rowSums(evidence)), method = "Permutation test of homogeneity by ranking",
         data.name = data_name, families = family_table(evidence, plan$rankers),
         columns = column_table(pool, table, B)),
    held_out_summary(pool, fit, learn, conf.level)
  ), class = c("rocrank_homogeneity", "htest"))
}

sample_name <- function(expression, otherwise) {
  if (is.language(expression)) deparse(expression, width.cutoff = 60, nlines = 1) else otherwise
}
