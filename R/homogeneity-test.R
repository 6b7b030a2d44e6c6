#' Do two samples come from the same distribution?
#'
#' Two samples differ exactly when some score can rank one above the other. This test looks for such
#' a score in many ways at once, needs no tuning, and holds its level exactly at every size. It then
#' says how large the difference is, which columns carry it, and which rows show it best.
#'
#' Columns may be numbers in any units, flags, dates, times, text or factors. A missing value is a
#' value of its own. Leave out identifiers and time stamps, or let [drift_report()] find them.
#'
#' @section Rankers:
#' `ranker = "auto"` learns about 30 cheap rankers on all rows, and again under each permutation.
#' Each one's statistic becomes a tail area, and the test's statistic is the weighted sum of their
#' reciprocals. So the p-value allows for the whole search. The rankers fall in these families:
#'
#' | Family | Sees |
#' |---|---|
#' | `"column"` | A change in one column: its level, spread, shape, categories or missing values |
#' | `"shift"` | Small shifts of many columns, as from a changed mix of subgroups |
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
#' When both samples have over 512 rows, random bundles of rows are permuted whole, which keeps the
#' level exact and the time linear in the rows. Rows that fill no bundle (under 0.4%) then add no
#' evidence. Nor do the larger sample's rows past 12,288 bundles, 24 times the smaller's at least.
#'
#' @section Where it falls short:
#' A test made for one kind of difference is a little stronger on that kind. In wide tables only a
#' random part of the pairs of columns is searched: past 8 to 16 columns for grids, as the rows
#' grow, and past about 100 for products. Past 128 columns and categories, rankers that undo the
#' correlations are left out. Of a column's categories, the 254 commonest are told apart; among more
#' than 32, those that occur once count as one. `estimate` comes from half of the rows, so in small
#' samples it can be near one half although the test finds a difference.
#'
#' @param x,y The two samples: vectors, matrices or data frames. Columns are matched by name, or by
#'   place if either has no names. Or a formula `sample ~ columns` and its data frame; the positive
#'   class is then the first sample.
#' @param ranker `"auto"`, the names of one or more families, the name of a learner, or a function.
#' @param phi `NULL`, or a `rocrank_phi`: see [phi]. Rankers are then measured by their W. Without
#'   it, the families use the sum of their leave-one-out scores, which is as strong and much
#'   quicker, and the learners use [phi_mww()].
#' @param method A string: `"auto"`, `"permutation"` or `"split"`.
#' @param B A whole number: the permutations. The least p-value is `1 / (B + 1)`.
#' @param cluster `NULL`, or each row's subject: a column, quoted or not, a list of two vectors, or
#'   one vector for the rows of `x` and then `y`. Whole subjects are permuted. A subject in both
#'   samples has its two sets of rows swapped, which pairs the test; the others are permuted among
#'   themselves. Under the null, the number of a subject's rows must not depend on the sample.
#' @param conf.level A number between 0 and 1: the level of `conf.int`.
#' @param ... `counts`, in the forms that `cluster` takes, and `threads`. With a formula, also
#'   `data`, `subset`, `positive` and `na.rm`: see [rocrank-arguments].
#' @return An `htest` of class `rocrank_homogeneity`. Beside `p.value`, `statistic` and `method`:
#' * `estimate`, `conf.int`, `roc`: the AUC and curve of the best ranker, which `ranker` names. It
#'   is chosen and learned on half of the rows and measured on the others, so the interval allows
#'   for the choice. They are `NA` and `NULL` if a sample has a single row or subject.
#' * `families`: a data frame with each `family`, the `p.value` that it alone would give, its
#'   `share` of the evidence, and its strongest `ranker`.
#' * `columns`: a data frame with every `column`, strongest first. `effect` is the AUC - 1/2 of that
#'   column alone. `p.value` tests its own distribution, whatever the `ranker`, and `p.adjusted`
#'   allows for all the columns, by Westfall and Young's step-down method. `difference` describes
#'   the first sample against the second: `"higher"`, `"lower"`, `"wider"`, `"narrower"`,
#'   `"other shape"`, `"more missing"`, `"fewer missing"`, `"extra categories"`,
#'   `"absent categories"`, `"other mix"`, or `"none"`.
#' * `rows`: a data frame of the 10 most telling rows of each `sample`, with the `row` number in
#'   its table and the ranker's `score`.
#' @seealso [plot.rocrank_homogeneity()], [drift_report()]; [w_test()] for a single score.
#' @references Clémençon, S., Limnios, M. and Vayatis, N. (2025). A bipartite ranking approach to
#'   the two-sample problem. *Electronic Journal of Statistics* 19, 2733-2779.
#' @examples
#' set.seed(1)
#' test <- homogeneity_test(airquality[1:61, 1:4], airquality[62:153, 1:4])
#' test
#' test$families
#'
#' # Chicks are weighed many times, so whole chicks are permuted.
#' homogeneity_test(Diet == 1 ~ weight + Time, ChickWeight, cluster = Chick)
#'
#' # Your own learner.
#' by_glm <- function(x, label) {
#'   fit <- glm(label ~ ., binomial, x)
#'   function(new) predict(fit, new)
#' }
#' homogeneity_test(case ~ age + spontaneous + induced, infert, ranker = by_glm)$p.value
#' @export
homogeneity_test <- function(x, y, ranker = "auto", phi = NULL,
                             method = c("auto", "permutation", "split"), B = 999, cluster = NULL,
                             conf.level = 0.95, ...) {
  if (missing(x)) abort("`x` is missing. Give two samples, or a formula and its data.")
  settings <- list(ranker = check_test_ranker(ranker), phi = if (!is.null(phi)) check_phi(phi),
                   method = check_choice(method, c("auto", "permutation", "split"), "method"),
                   B = check_whole(B, "B", most = most_test_permutations),
                   conf.level = check_conf_level(conf.level))
  extra <- list(cluster = deferred(cluster))
  formula <- formula_of(x, y)
  if (!is.null(formula)) {
    data_name <- deparse1(formula)
    pool <- pool_formula(formula, data_of(x, y), ..., .extra = extra)
  } else {
    if (missing(y)) abort("`y` is missing. Give the second sample.")
    warn_if_label(x, y)
    data_name <- paste(sample_name(substitute(x), "x"), "and", sample_name(substitute(y), "y"))
    pool <- pool_samples(x, y, ..., .extra = extra, .env = parent.frame())
  }
  structure(c(test_pool(pool, settings), list(data.name = data_name)),
            class = c("rocrank_homogeneity", "htest"))
}

most_test_permutations <- 1e5
most_stored_statistics <- 2.5e8
most_rows_for_phi <- 1000

# The other functions take a score and a label in these places.
warn_if_label <- function(x, y) {
  many_valued <- is.atomic(x) && length(x) >= 20 && length(unique(x)) > 10
  if (many_valued && length(y) == length(x) && is_two_valued(y)) {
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
  if (name == "auto") return(list(families = family_names, words = "all families of rankers"))
  if (name %in% family_names) return(list(families = name, words = paste("the family", name)))
  list(name = name, learner = check_learner(name), words = paste0("ranker_", name, "()"))
}

chosen_method <- function(pool, settings) {
  if (settings$method != "auto") return(settings$method)
  cheap <- if (is.null(settings$ranker$families)) {
    settings$ranker$name == "histogram"
  } else {
    is.null(settings$phi) || length(pool$first) <= most_rows_for_phi
  }
  if (cheap) "permutation" else "split"
}

check_test_size <- function(pool, settings) {
  permutations <- settings$B + 1
  if (permutations * length(pool$x) > most_stored_statistics) {
    abort("`B` times the columns must be at most ", format_count(most_stored_statistics),
          ". Lower `B`.")
  }
  scored <- settings$method == "permutation" && !is.null(settings$phi) &&
    !is.null(settings$ranker$families)
  if (scored && (length(pool$first) > 1e4 || permutations * length(pool$first) > 2e7)) {
    abort("With `phi`, the families permute at most 10,000 rows, and 20 million rows times `B`. ",
          "Use `method = \"split\"`, or leave `phi` out.")
  }
}

test_pool <- function(pool, settings) {
  settings$method <- chosen_method(pool, settings)
  check_test_size(pool, settings)
  table <- code_pool(pool)
  families <- settings$ranker$families
  plan <- if (!is.null(families)) family_plan(table, families, pool$threads)
  learn <- learning_half(pool)
  fit <- held_out_fit(pool, plan, settings$ranker, learn)
  test <- if (settings$method == "split") {
    split_test(pool, fit, learn, settings)
  } else if (!is.null(families)) {
    family_test(pool, plan, settings)
  } else if (settings$ranker$name == "histogram") {
    histogram_test(pool, table, settings)
  } else {
    refitting_test(pool, fit, learn, settings)
  }
  columns <- column_table(pool, table, test$weighed %||% weigh_columns(pool, table, settings$B))
  test$weighed <- NULL
  c(test, list(parameter = c(permutations = settings$B), alternative = "the distributions differ",
               method = test_title(pool, settings), columns = columns),
    held_out_summary(pool, fit, learn, settings$conf.level),
    list(pictures = top_pictures(pool, columns), samples = pool$samples,
         sizes = c(sum(pool$first), sum(!pool$first)), dropped = pool$dropped))
}

test_title <- function(pool, settings) {
  paste0(if (settings$method == "split") "Split-sample" else "Permutation",
         " test of homogeneity, by ", settings$ranker$words,
         if (!is.null(settings$phi)) paste(" and", settings$phi$label),
         if (!is.null(pool$subject)) ", permuting whole clusters")
}
