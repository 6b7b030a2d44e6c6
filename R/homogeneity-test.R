#' Do samples come from the same distribution?
#'
#' Two samples differ exactly when some score can rank one above the other. This test looks for such
#' a score in many ways at once, and needs no tuning. It then says how large the difference is,
#' which columns carry it, and where it lies.
#'
#' Columns may be numbers in any units, flags, dates, text or factors, and a missing value is a
#' value of its own. The same rows always give the same result, whatever the seed, unless you give
#' `B`. Numbers that differ only by rounding in storage, as 0.3 and `3 * 0.1` do, are equal.
#' `vignette("homogeneity")` has a worked example.
#'
#' @section Rankers:
#' `"auto"` learns up to 26 cheap rankers (scoring rules) on all rows, and again under each
#' permutation, so the p-value allows for the whole search. Naming the right family gains power, and
#' naming the wrong one loses most of it.
#'
#' | Family | Sees |
#' |---|---|
#' | `"column"` | A change in one column: its level, spread, shape, categories or missing values |
#' | `"shift"` | Small shifts of many columns, as from a changed mix of subgroups |
#' | `"spread"` | Rows that lie nearer to the centre or farther from it |
#' | `"dependence"` | Columns that go together differently |
#' | `"grid"` | Chequered patterns in two or three columns |
#' | `"neighbours"` | Local differences, at several scales |
#'
#' `"histogram"` is `"column"` and `"grid"` together. `"tree"`, `"linear"` and `"boost"` are the
#' package's learners. Your own `function(x, label)` gets rows and a logical label, and returns a
#' function that scores new rows. A learner, or any ranker with `phi` or `weights`, learns on half
#' of the rows and is tested on the other half, which has less power.
#'
#' @section Rows that are not independent:
#' * Where chance cannot explain them, copies of a row count as one; and rows found in both of two
#'   samples are set aside, unless there are blocks or weights. `cluster` or `counts` stops both.
#' * Time series (`ts` or `zoo`) are permuted in runs, whose length comes from their
#'   autocorrelation. The level is then approximate, as it is with `adjust` and `weights`. It is
#'   exact otherwise.
#'
#' @param x,y The two samples: vectors, matrices (sparse ones too) or data frames, with columns
#'   matched by name. Or a formula `sample ~ columns` and its data frame, for up to 100 samples.
#'   Or a `dist` of all rows and each row's sample, matched by name, also as `distances ~ sample`.
#' @param ranker `"auto"`, strings that name families or a learner, or a function: see Rankers.
#' @param phi `NULL`, or a `rocrank_phi` by which to measure the held-out half: see [phi].
#' @param method A string. `"split"` learns once, on half of the rows. `"permutation"` learns again
#'   under each permutation, which is slow for a learner or with `phi`.
#' @param B `NULL`, to draw permutations until the verdict at `alpha` is settled; or a whole number
#'   of them. The least p-value is `1 / (B + 1)`.
#' @param cluster,block `NULL`, or each row's subject or block: a column, a list of two vectors, or
#'   one vector for the rows of `x` and then `y`. A cluster is permuted whole, or compared with
#'   itself if it has rows in several samples. Rows are compared only inside their block.
#' @param adjust `NULL`, or a formula of covariates, such as `~ age + batch`. Rows are then compared
#'   only with rows that are like them.
#' @param conf.level A number between 0 and 1: the level of `conf.int`.
#' @param alpha A number from 0.00001 to 1: the level of the verdict, and of the columns named.
#' @param keep `NULL`, or names of columns to compare even if they look like identifiers or time
#'   stamps. Such columns of a data frame are otherwise set aside, with a message.
#' @param ... `weights` and `counts`, in the forms that `cluster` takes, and `threads`. With a
#'   formula, also `data`, `subset`, `positive` and `na.rm`: see [rocrank-arguments].
#' @return An `htest` of class `rocrank_homogeneity`, with [predict()][plot.rocrank_homogeneity] and
#'   other methods. Beside `p.value`, `statistic` and `method`, it has:
#' * `estimate`, `conf.int`, `roc`: the cross-validated AUC and curve of the best `ranker`. Of three
#'   samples or more, `estimate` is the mean of each one's against the rest.
#' * `effect`: the greatest of 0, `estimate` - 1/2 and the effects of the columns that differ.
#' * `columns`: a data frame with each `column`'s `effect` (how far its own AUC lies from 1/2), the
#'   first sample's `difference` in words, such as `"higher"` or `"wider"`, its `p.value`,
#'   `p.adjusted` (Westfall and Young) and `q.value` (Benjamini and Hochberg), and the `partners`
#'   whose relation to it differs between the samples (`p.dependence`).
#' * `links`: each such `column` and `partner`, with their correlation in the `first` and `second`
#'   sample, and `p.adjusted`.
#' * `region`: if the samples differ, the `rule` of a box that holds much of the difference, the
#'   `sample` that is denser there, and the samples' `shares` of rows in it. It may be `NULL`.
#' * `families`: each `family`'s own `p.value`, `share` of the evidence and best `ranker`. `rows`:
#'   the ten most telling rows of each `sample`, with their `row` number and `score`.
#' * `groups`, `pairs`: of three samples or more, each one against the rest, and each pair.
#' * `sizes`, `shared`, `copies`: the rows compared, found in both samples, and counted as one.
#' @seealso [drift_report()]; [w_test()] for a single score; [rocrank-limits].
#' @references Clémençon, S., Limnios, M. and Vayatis, N. (2025). A bipartite ranking approach to
#'   the two-sample problem. *Electronic Journal of Statistics* 19, 2733-2779.
#' @examples
#' test <- homogeneity_test(airquality[1:61, 1:4], airquality[62:153, 1:4])
#' test
#' predict(test, airquality[c(1, 100), ])
#'
#' # Chicks are weighed many times, so whole chicks are permuted.
#' homogeneity_test(Diet == 1 ~ weight + Time, ChickWeight, cluster = Chick)
#'
#' # Do the two kinds of gearbox differ among cars of like weight?
#' homogeneity_test(am ~ mpg + hp + qsec, mtcars, adjust = ~wt)
#'
#' homogeneity_test(dist(iris[1:4]), iris$Species)$pairs
#' @export
homogeneity_test <- function(x, y, ranker = "auto", phi = NULL,
                             method = c("auto", "permutation", "split"), B = NULL, cluster = NULL,
                             conf.level = 0.95, ..., block = NULL, adjust = NULL,
                             alpha = 1 - conf.level, keep = NULL) {
  if (missing(x)) abort("`x` is missing. Give two samples, or a formula and its data.")
  settings <- list(ranker = check_test_ranker(ranker), phi = if (!is.null(phi)) check_phi(phi),
                   method = check_choice(method, c("auto", "permutation", "split"), "method"),
                   B = if (!is.null(B)) check_whole(B, "B", most = most_test_permutations),
                   conf.level = check_conf_level(conf.level))
  # 1 - 0.95 is a little under 1 / 20.
  settings$alpha <- check_number(alpha, "alpha", 0.99e-5, 1) + 1e-12
  if (!is.null(keep) && !is.character(keep)) {
    abort("`keep` must be names of columns, not ", describe(keep), ".")
  }
  extra <- deferred_all(cluster, block, adjust)
  formula <- formula_of(x, y)
  if (!is.null(formula)) {
    data_name <- deparse1(formula)
    pool <- read_formula_pool(formula, data_of(x, y), ..., .extra = extra)
    keep <- c(keep, if (!"." %in% all.vars(formula)) names(pool$data), all.vars(formula))
  } else {
    if (missing(y)) {
      abort("`y` is missing. Give the second sample; or put all samples in one table, and use a ",
            "formula: homogeneity_test(sample ~ ., table).")
    }
    data_name <- paste(sample_name(substitute(x), "x"), "and", sample_name(substitute(y), "y"))
    pool <- read_two_pool(x, y, ..., .extra = extra, .env = parent.frame())
  }
  if (!is.null(pool$embedding) && is.null(settings$ranker$families)) {
    abort("A learner needs a table. On distances or a sparse matrix, use `ranker = \"auto\"` or ",
          "the name of a family.")
  }
  if (!is.null(pool$sparse) && !is.null(pool$weights)) {
    abort("A sparse matrix cannot be tested with sampling `weights`. Use as.matrix() on it.")
  }
  test_pool(identifiers_set_aside(c(pool, data.name = data_name), keep), settings)
}

# As in vegan's adonis2(), distances may stand on the left, with the samples on the right.
read_formula_pool <- function(.formula, .data, ..., .extra) {
  left <- if (length(.formula) == 3 && !all(all.vars(.formula[[2]]) %in% names(.data))) {
    tryCatch(eval(.formula[[2]], environment(.formula)), error = function(e) NULL)
  }
  if (!inherits(left, "dist")) return(pool_formula(.formula, .data, ..., .extra = .extra))
  if (length(expand_terms(.formula[[3]], NULL)) != 1) {
    abort("With distances on the left, the formula needs one term on its right: the samples. Give ",
          "any other terms as `adjust`.")
  }
  pool_numbered(left, .formula[[3]], environment(.formula), .data, ..., .extra = .extra)
}

read_two_pool <- function(x, y, ..., .extra, .env) {
  if (inherits(y, "dist")) {
    abort("Distances inside each sample cannot show whether the samples differ. Give one `dist` ",
          "of all rows, and each row's sample: homogeneity_test(distances, group).")
  }
  if (inherits(x, "dist") || (is_sparse(x) && is.null(dim(y)))) {
    scope <- list2env(list(.sample = y), parent = .env)
    return(pool_numbered(x, quote(.sample), scope, NULL, ..., .extra = .extra))
  }
  if (!is_sparse(x) && !is_sparse(y)) {
    refuse_label(x, y)
    return(pool_samples(x, y, ..., .extra = .extra, .env = .env))
  }
  if (is.data.frame(x) || is.data.frame(y) || NCOL(x) != NCOL(y)) {
    abort("Beside a sparse matrix, the other sample must be a matrix with the same columns.")
  }
  need_package("Matrix", "A sparse matrix")
  pool <- pool_samples(seq_len(NROW(x)), NROW(x) + seq_len(NROW(y)), ..., .extra = .extra,
                       .env = .env)
  with_coordinates(pool, Matrix::rbind2(x, matched_sparse(y, colnames(x), "y")))
}

# The other functions take a score and a label in these places.
refuse_label <- function(x, y) {
  like_scores <- is.atomic(x) && NCOL(x) == 1 && length(x) >= 20 && length(y) == length(x)
  if (like_scores && is_two_valued(y) && length(unique(c(x))) > 10) {
    abort("`y` has two values, one for each row of `x`, and so looks like a label. Use a formula: ",
          "homogeneity_test(y ~ x). If it is a second sample, give both as data frames.")
  }
}

sample_name <- function(expression, otherwise) {
  if (is.language(expression)) deparse(expression, width.cutoff = 60, nlines = 1) else otherwise
}

# A ranker has `words` for the printout, and either `families` or a `name` and a `learner`.
check_test_ranker <- function(ranker) {
  if (is.function(ranker)) return(list(name = "custom", learner = ranker, words = "your ranker"))
  if (is.character(ranker) && length(ranker) > 1 && all(ranker %in% family_names)) {
    return(list(families = ranker, words = paste("the families", toString(ranker))))
  }
  name <- check_choice(ranker, c("auto", family_names, learner_names()), "ranker")
  if (name == "auto") {
    return(list(families = family_names, compares = TRUE, words = "all families of rankers"))
  }
  if (name == "histogram") return(list(families = c("column", "grid"), words = "histogram rules"))
  if (name %in% family_names) return(list(families = name, words = paste("the family", name)))
  list(name = name, learner = check_learner(name), words = paste0("ranker_", name, "()"))
}
