#' Do samples come from the same distribution?
#'
#' Two samples differ exactly when some score can rank one above the other. This test looks for such
#' a score in many ways at once, needs no tuning, and holds its level exactly at every size. It then
#' says how large the difference is, which columns carry it, and which rows show it best.
#'
#' Columns may be numbers in any units, flags, dates, times, text or factors. A missing value is a
#' value of its own. Leave out identifiers and time stamps, or let [drift_report()] find them.
#'
#' @section Rankers:
#' `ranker = "auto"` learns up to 37 cheap rankers on all rows, and again under each permutation.
#' Their tail areas are combined by a weighted harmonic mean (Wilson 2019) inside each permutation,
#' so the p-value allows for the whole search. The rankers fall in these families:
#'
#' | Family | Sees |
#' |---|---|
#' | `"column"` | A change in one column: its level, spread, shape, categories or missing values |
#' | `"shift"` | Small shifts of many columns: all one way, or from a changed mix of subgroups |
#' | `"spread"` | Rows that lie nearer to the centre or farther from it; heavier tails |
#' | `"dependence"` | Columns that go together differently, as when one is shuffled |
#' | `"grid"` | Chequered and other patterns in two or three columns |
#' | `"neighbours"` | Local differences, around any row and at several scales |
#'
#' Naming the right family gains power, and naming the wrong one loses most of it.
#'
#' `"histogram"` is the histogram rule on quantile grids of all columns at each level, and of single
#' columns and pairs. `"tree"`, `"linear"` and `"boost"` are [ranker_tree()], [ranker_linear()] and
#' [ranker_boost()]. Your own `function(x, label)` gets rows in the form of `x` and a logical label
#' (`TRUE` for the first sample). It returns a function that scores new rows, or a rocrank model.
#'
#' @section Methods:
#' `"permutation"` learns again under each permutation. The families and the histogram rule use all
#' rows for this. Any other learner is fitted `B + 1` times to one half of the rows, and measured on
#' the other. `"split"` learns once on one half, and permutes the other half's labels against its
#' scores: it is as exact and far quicker for a costly learner, but has less power. `"auto"` splits
#' for such learners, and for families with a `phi` on more than 1,000 rows, and else permutes.
#'
#' In large samples, random bundles of rows are permuted whole, which keeps the level exact and the
#' time linear in the rows. Rows that fill no bundle (under 0.4% of two samples) then add no
#' evidence, and nor do a sample's rows past about 24 times the smallest's.
#'
#' @section Designs:
#' * **Clusters** are permuted whole. One with rows in several samples is compared with itself: its
#'   sides are swapped if they have equally many rows, and else its rows are permuted inside it.
#'   Under the null, the number of a subject's rows must not depend on the sample.
#' * **Blocks** are centres, matched sets or pairs. Rows are permuted and ranked only inside them.
#' * **Three samples or more** (up to 100) come as `sample ~ columns`. Each is set against the rest
#'   under the same permutations. With `phi`, `weights`, a split or a learner, those tests are
#'   combined by Holm's rule.
#' * **Sampling weights** ask whether the weighted samples differ, as after propensity weighting.
#'   Rankers are learned on half of the rows, and the other half's weighted AUC is set against its
#'   design-based variance, as in [auc_test()]. `statistic` is the mean deviate of up to 10 halves.
#'   Columns are tested on all rows, by weighted AUCs and Holm's rule. With the family `"column"`
#'   and no `phi`, their `"balance"` and the halves have half of the level each. The test is
#'   cautious, and takes the weights as known.
#' * **Copied rows** make any such test reject too often. Copies that chance cannot explain draw a
#'   warning of class `rocrank_repeats`. In a table of few values, a few copies go unseen.
#'
#' @section The size of the difference:
#' `estimate` is from repeated cross-validation in up to 5 folds, with the ranker chosen anew in
#' each. Small samples get more repeats, so that where they differ the seed moves it by only about
#' 0.01. Where the difference is plain, `ranker = "auto"` also tries the trees of [ranker_boost()]
#' and keeps the better, which flatters it a little. The interval is for the AUC that these rankers
#' would have on new rows, and is widened for the rows that the folds share. Of large samples it
#' uses 60,000 random rows, or 12,000 in blocks. Your own function is measured on one half only.
#'
#' A faint or rare difference can be significant although `estimate` is near one half, or under it
#' by chance. `effect` is then the figure to report. A column can also be significant when the whole
#' test is not, since the whole test pays for a wider search.
#'
#' @section Where it falls short:
#' A test made for one kind of difference is a little stronger on that kind. In wide tables only a
#' random part of the sets of columns is searched: past 8 to 16 columns for grids, as the rows grow,
#' past 20 for triples and past about 100 for products. Past 128 columns and categories, triples and
#' rankers that undo the correlations are left out. Rankers on several columns at once use at most
#' 400,000 rows. Of a column's categories, the 254 commonest are told apart; among more than 32,
#' those that occur once count as one.
#'
#' @param x,y The two samples: vectors, matrices or data frames. Columns are matched by name, or by
#'   place if either has no names. Or a formula `sample ~ columns` and its data frame; of two
#'   classes, the positive one is then the first sample.
#' @param ranker `"auto"`, the names of one or more families, the name of a learner, or a function.
#' @param phi `NULL`, or a `rocrank_phi`: see [phi]. Rankers are then measured by their W. Without
#'   it, the families use the sum of their leave-one-out scores, which is as strong and much
#'   quicker, and the learners use [phi_mww()].
#' @param method A string: `"auto"`, `"permutation"` or `"split"`.
#' @param B A whole number: the permutations. The least p-value is `1 / (B + 1)`.
#' @param cluster,block `NULL`, or each row's subject or block: a column, quoted or not, a list of
#'   two vectors, or one vector for the rows of `x` and then `y`.
#' @param conf.level A number between 0 and 1: the level of `conf.int`. Columns and links are named
#'   at the level `1 - conf.level`.
#' @param ... `weights` and `counts`, in the forms that `cluster` takes, and `threads`. With a
#'   formula, also `data`, `subset`, `positive` and `na.rm`: see [rocrank-arguments].
#' @return An `htest` of class `rocrank_homogeneity`. Beside `p.value`, `statistic` and `method`:
#' * `estimate`, `conf.int`, `roc`: the held-out AUC and curve of the best ranker, which `ranker`
#'   names. They are `NA` and `NULL` if a sample has a single row or subject. Of three samples or
#'   more, `estimate` is the mean of each one's against the rest.
#' * `effect`: the greatest of 0, `estimate` - 1/2 and the effects of the columns that differ.
#' * `families`: a data frame with each `family`, the `p.value` that it alone would give, its
#'   `share` of the evidence, and its strongest `ranker`.
#' * `columns`: a data frame with every `column`, strongest first.
#'   * `effect` is how far the AUC of that column alone lies from 1/2, whatever the seed. A number
#'     is ranked by its value, with missing values at the better end, unless its distance from the
#'     median or its 16 quantile groups do clearly better. Groups and categories are ranked by their
#'     share of the first sample, leaving each pair of rows out.
#'   * `p.value` tests its own distribution, whatever the `ranker`, and `p.adjusted` allows for all
#'     the columns, by Westfall and Young's step-down method.
#'   * `difference` describes the first sample against the second, or the one named in `sample`
#'     against the rest: `"higher"`, `"lower"`, `"wider"`, `"narrower"`, `"other shape"`,
#'     `"more missing"`, `"fewer missing"`, `"extra categories"`, `"absent categories"`,
#'     `"other mix"`, or `"none"`.
#'   * `partners` names the columns with which it goes differently, as after a shuffle, and
#'     `p.dependence` is the adjusted p-value of that. They are `""` and `NA` for other columns.
#' * `links`: a data frame of each such `column` and `partner`, the correlation of their normal
#'   scores in the `first` and the `second` sample, and `p.adjusted`. It is empty with `weights`, or
#'   if the test finds nothing, and leaves out columns that differ by themselves.
#' * `rows`: a data frame of the 10 most telling rows of each `sample`, with the `row` number in
#'   its table and the ranker's `score`.
#' * `groups`, for three samples or more: each one's test and held-out `auc` against the rest.
#' * `pairs`, for 3 to 10 samples: each pair's test, with Holm's adjustment and its strongest
#'   column.
#' @seealso [plot.rocrank_homogeneity()], [drift_report()]; [w_test()] for a single score.
#' @references Clémençon, S., Limnios, M. and Vayatis, N. (2025). A bipartite ranking approach to
#'   the two-sample problem. *Electronic Journal of Statistics* 19, 2733-2779.
#'
#'   Wilson, D. J. (2019). The harmonic mean p-value for combining dependent tests. *PNAS* 116,
#'   1195-1200.
#' @examples
#' set.seed(1)
#' test <- homogeneity_test(airquality[1:61, 1:4], airquality[62:153, 1:4])
#' test
#' test$families
#'
#' # Chicks are weighed many times, so whole chicks are permuted.
#' homogeneity_test(Diet == 1 ~ weight + Time, ChickWeight, cluster = Chick)
#'
#' # Matched sets; and three samples.
#' homogeneity_test(case ~ spontaneous + induced, infert, block = stratum)
#' homogeneity_test(group ~ weight, PlantGrowth)$pairs
#'
#' # Your own learner.
#' by_glm <- function(x, label) {
#'   fit <- glm(label ~ ., binomial, x)
#'   function(new) predict(fit, new)
#' }
#' homogeneity_test(case ~ age + spontaneous + induced, infert, ranker = by_glm)$p.value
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
  settings$alpha <- check_number(alpha + 1e-12, "alpha", 1e-5, 1)
  if (!is.null(keep) && !is.character(keep)) abort("`keep` must be names of columns, not ", describe(keep), ".")
  extra <- list(cluster = deferred(cluster), block = deferred(block), adjust = deferred(adjust))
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
  structure(c(test_pool(without_identifiers(pool, keep), settings), list(data.name = data_name)),
            class = c("rocrank_homogeneity", "htest"))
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
    return(pool_numbered(x, as.name("(group)"), list2env(list("(group)" = y), parent = .env), NULL, ..., .extra = .extra))
  }
  if (!is_sparse(x) && !is_sparse(y)) {
    warn_if_label(x, y)
    return(pool_samples(x, y, ..., .extra = .extra, .env = .env))
  }
  if (is.data.frame(x) || is.data.frame(y) || NCOL(x) != NCOL(y)) {
    abort("Beside a sparse matrix, the other sample must be a matrix with the same columns.")
  }
  need_package("Matrix", "A sparse matrix")
  pool <- pool_samples(seq_len(NROW(x)), NROW(x) + seq_len(NROW(y)), ..., .extra = .extra, .env = .env)
  with_coordinates(pool, Matrix::rbind2(x, matched_sparse(y, colnames(x), "y")))
}

# The other functions take a score and a label in these places.
warn_if_label <- function(x, y) {
  like_scores <- is.atomic(x) && NCOL(x) == 1 && length(x) >= 20 && length(y) == length(x)
  if (like_scores && is_two_valued(y) && length(unique(c(x))) > 10) {
    warn("`y` has two values, one for each row of `x`, but is taken as a second sample. If it is ",
         "a label, use a formula: homogeneity_test(y ~ x).")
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
  if (name == "auto") return(list(families = family_names, boosts = TRUE, words = "all families of rankers"))
  if (name == "histogram") return(list(families = c("column", "grid"), words = "histogram rules"))
  if (name %in% family_names) return(list(families = name, words = paste("the family", name)))
  list(name = name, learner = check_learner(name), words = paste0("ranker_", name, "()"))
}
