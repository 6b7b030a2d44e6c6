#' @rdname plot.rocrank_homogeneity
#' @export
print.rocrank_homogeneity <- function(x, ...) {
  cat("\n", paste0("\t", strwrap(x$method, getOption("width") - 8), "\n"), "\n", sep = "")
  cat("data:  ", x$data.name, "\n", sep = "")
  print_samples(x)
  count <- x$parameter[[1]]
  print_wrapped("p-value = ", format(x$p.value, digits = 3), ", from ",
                if (names(x$parameter) == "halves") {
                  counted(count, "held-out half", "held-out halves")
                } else {
                  counted(count, "permutation")
                }, if ("balance" %in% x$families$family) " and each column's balance")
  interval <- sprintf(", %s%% interval %.3f to %.3f", 100 * attr(x$conf.int, "conf.level"),
                      x$conf.int[1], x$conf.int[2])
  source <- if (is.null(x$groups)) paste("ranker:", x$ranker) else "mean against the rest"
  if (!is.na(x$estimate)) {
    print_wrapped(sprintf("held-out AUC = %.3f", x$estimate), if (!anyNA(x$conf.int)) interval,
                  " (", source, ")")
  }
  if (x$p.value <= x$alpha && isTRUE(x$conf.int[1] <= 0.5)) {
    print_wrapped("The samples differ, but too little for held-out rows to show by how much.")
  }
  shown <- x$families[order(x$families$p.value)[seq_len(sum(x$families$p.value <= x$alpha))], ]
  if (x$p.value <= x$alpha && nrow(x$families) > 1 && nrow(shown) > 0) {
    print_wrapped("families: ",
                  toString(paste0(shown$family, " (p = ", signif(shown$p.value, 2), ")")))
  }
  if (!is.null(x$groups)) print_differing_groups(x)
  if (nrow(x$columns) > 0) print_differing_columns(x)
  if (!is.null(x$region)) {
    shares <- sprintf("%.1f%% of %s", 100 * x$region$shares, names(x$region$shares))
    cat("\n")
    print_wrapped("The difference is clearest where ", encodeString(x$region$rule),
                  ". That region holds ", shares[1], " and ", shares[2], ".")
  }
  cat("\n")
  invisible(x)
}

print_wrapped <- function(...) writeLines(strwrap(paste0(...), getOption("width"), exdent = 2))

print_samples <- function(x) {
  sizes <- x$sizes
  samples <- if (length(sizes) > 2) {
    paste(counted(sum(sizes), "row"), "in", length(sizes), "samples")
  } else {
    paste0(counted(sizes[1], "row"), " (", x$samples[1], ") against ", format_count(sizes[2]), " (",
           x$samples[2], ")")
  }
  columns <- if (nrow(x$columns) == 0) "distances" else counted(nrow(x$columns), "column")
  print_wrapped(samples, ", on ", columns)
  notes <- c(dropped = "Dropped for missing values: ",
             shared = "Found in both samples, and set aside: ",
             copies = "Copies of another row, counted with it as one (`counts` keeps them): ")
  for (part in names(notes)[x[names(notes)] > 0]) {
    print_wrapped(notes[part], counted(x[[part]], "row"))
  }
  if (length(x$set_aside) > 0) print_wrapped("Set aside as identifiers: ", listed(x$set_aside))
}

print_findings <- function(heading, table, noun, where, most = 8) {
  cat("\n", heading, ":\n", sep = "")
  shown <- head(table, most)
  shown$p.adjusted <- format(signif(shown$p.adjusted, 2))
  numbers <- vapply(shown, is.double, NA)
  shown[numbers] <- lapply(shown[numbers], sprintf, fmt = "%.3f")
  print(shown, row.names = FALSE, right = FALSE)
  print_more(nrow(table) - most, noun, where = paste0("`$", where, "`"))
}

print_differing_groups <- function(x) {
  by_pair <- !is.null(x$pairs)
  table <- x$pairs %||% x$groups
  table <- table[order(table$p.adjusted)[seq_len(sum(table$p.adjusted <= x$alpha))], ]
  if (nrow(table) == 0) {
    cat(if (by_pair) "No pair of samples" else "No single sample", "is shown to differ.\n")
  } else if (by_pair) {
    shown <- c("first", "second", if (nrow(x$columns) > 0) c("column", "difference"), "p.adjusted")
    print_findings("Pairs that differ", table[shown], "pair", "pairs")
  } else {
    print_findings("Samples that differ from the rest", table[c("sample", "auc", "p.adjusted")],
                   "sample", "groups")
  }
}

differing_columns <- function(x) x$columns[x$columns$p.adjusted <= x$alpha, ]

print_differing_columns <- function(x) {
  columns <- differing_columns(x)
  sides <- if (is.null(x$groups)) x$samples else c("a sample", "the rest")
  against <- paste0("(", sides[1], " against ", sides[2], ")")
  if (nrow(columns) > 0) {
    shown <- intersect(c("column", "sample", "difference", "effect", "p.adjusted"), names(columns))
    print_findings(paste("Columns that differ", against), columns[shown], "column", "columns")
  }
  if (NROW(x$links) > 0) {
    print_findings(paste("Columns whose correlation differs", against), x$links, "pair", "links")
  } else if (nrow(columns) == 0) {
    cat("No single column is shown to differ.\n")
  }
}

#' @rdname plot.rocrank_homogeneity
#' @export
summary.rocrank_homogeneity <- function(object, ...) {
  check_no_dots(...)
  data.frame(estimate = unname(object$estimate), conf.low = object$conf.int[1],
             conf.high = object$conf.int[2], statistic = unname(object$statistic),
             p.value = object$p.value, ranker = object$ranker, method = object$method)
}

#' @rdname plot.rocrank_homogeneity
#' @export
as.data.frame.rocrank_homogeneity <- function(x, row.names = NULL, optional = FALSE, ...) {
  as.data.frame(x$columns, row.names = row.names)
}

#' @rdname plot.rocrank_homogeneity
#' @exportS3Method generics::tidy
tidy.rocrank_homogeneity <- function(x, component = c("test", "columns", "families", "rows",
                                                      "links", "groups", "pairs"),
                                     conf.level = NULL, ...) {
  component <- check_choice(component, eval(formals(tidy.rocrank_homogeneity)$component),
                            "component")
  if (!is.null(conf.level)) {
    auc <- estimates_of(x, "x")
    x$conf.int <- estimate_limits(auc, check_conf_level(conf.level))
    if (!is.null(x$groups)) {
      x$groups[c("conf.low", "conf.high")] <- estimate_limits(auc$groups, conf.level)
    }
  }
  if (component == "test") return(summary(x))
  x[[component]] %||% abort("This test has no `", component, "`. That table needs ",
                            if (component == "pairs") "3 to 10 samples." else "3 samples or more.")
}

#' @rdname plot.rocrank_homogeneity
#' @export
predict.rocrank_homogeneity <- function(object, newdata, ..., threads = NULL) {
  check_no_dots(...)
  if (missing(newdata)) {
    abort("`newdata` is missing. The test keeps no rows, so give some to score.")
  }
  threads <- check_threads(threads)
  stored <- object$model
  encoder <- stored$encoder
  rows <- if (is.null(stored$embedding)) {
    list(columns = newdata)
  } else {
    embedded_rows(stored$embedding, newdata)
  }
  table <- recoded_table(stored$table, encode(encoder, rows$columns))
  if (table$rows == 0) return(numeric())
  views <- pool_views(table, rows$sparse, threads, maps = stored$maps)
  if (!is.null(encoder$terms)) {
    terms <- terms_of(encoder, TRUE)
    newdata <- list2DF(term_columns(terms, encoder$prototypes, as.list(newdata), "newdata"))
  }
  scores <- lapply(stored$models, function(model) {
    if (!is.null(model$fit)) return(learner_scores(model, newdata, threads))
    c(family_scores(model, views, threads))
  })
  if (length(scores) == 1) scores[[1]] else do.call(cbind, setNames(scores, object$samples))
}
