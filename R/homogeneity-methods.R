#' @rdname plot.rocrank_homogeneity
#' @export
print.rocrank_homogeneity <- function(x, ...) {
  check_homogeneity(x)
  say <- function(...) writeLines(strwrap(paste0(...), getOption("width"), exdent = 2))
  cat("\n", paste0("\t", strwrap(x$method, getOption("width") - 8), "\n"), "\n", sep = "")
  cat("data:  ", x$data.name, "\n", sep = "")
  say(counted(x$sizes[1], "row"), " (", x$samples[1], ") against ", format_count(x$sizes[2]), " (",
      x$samples[2], "), on ", counted(nrow(x$columns), "column"),
      if (x$dropped > 0) paste0("; ", counted(x$dropped, "row"), " dropped"))
  say("p-value = ", format(x$p.value, digits = 3), ", from ",
      counted(x$parameter[[1]], "permutation"))
  if (!is.na(x$estimate)) say(format_effect(x))
  alpha <- 1 - attr(x$conf.int, "conf.level")
  if (x$p.value <= alpha && nrow(x$families) > 1) {
    shown <- head(x$families[order(-x$families$share), ], 3)
    shown <- shown[shown$p.value <= alpha, ]
    if (nrow(shown) > 0) {
      say("families: ", toString(paste0(shown$family, " (p = ", signif(shown$p.value, 2), ")")))
    }
  }
  print_differing_columns(x)
  cat("\n")
  invisible(x)
}

format_effect <- function(x) {
  interval <- if (!anyNA(x$conf.int)) {
    sprintf(", %s%% interval %.3f to %.3f", 100 * attr(x$conf.int, "conf.level"), x$conf.int[1],
            x$conf.int[2])
  }
  paste0(sprintf("held-out AUC = %.3f", x$estimate), interval, " (ranker: ", x$ranker, ")")
}

differing_columns <- function(x) {
  x$columns[x$columns$p.adjusted <= 1 - attr(x$conf.int, "conf.level") + 1e-12, ]
}

print_differing_columns <- function(x, most = 8) {
  columns <- differing_columns(x)
  if (nrow(columns) == 0) return(cat("No single column is shown to differ.\n"))
  cat("\nColumns that differ (", x$samples[1], " against ", x$samples[2], "):\n", sep = "")
  shown <- head(columns, most)[c("column", "difference", "effect", "p.adjusted")]
  shown$effect <- sprintf("%.3f", shown$effect)
  shown$p.adjusted <- format(signif(shown$p.adjusted, 2))
  print(shown, row.names = FALSE, right = FALSE)
  if (nrow(columns) > most) {
    cat(" and ", format_count(nrow(columns) - most), " more in `$columns`\n", sep = "")
  }
}

#' @rdname plot.rocrank_homogeneity
#' @exportS3Method generics::tidy
tidy.rocrank_homogeneity <- function(x, component = c("test", "columns", "families", "rows"), ...) {
  check_no_dots(...)
  check_homogeneity(x)
  component <- check_choice(component, c("test", "columns", "families", "rows"), "component")
  if (component != "test") return(x[[component]])
  data.frame(estimate = unname(x$estimate), conf.low = x$conf.int[1], conf.high = x$conf.int[2],
             statistic = unname(x$statistic), p.value = x$p.value, ranker = x$ranker,
             method = x$method)
}

check_homogeneity <- function(x) {
  numbers <- c(p.value = 1, statistic = 1, parameter = 1, estimate = 1, conf.int = 2, sizes = 2,
               held_out = 2, dropped = 1)
  words <- c(method = 1, data.name = 1, ranker = 1, samples = 2)
  has <- function(parts, test) {
    all(vapply(x[names(parts)], test, NA), lengths(x[names(parts)]) == parts)
  }
  is_table <- function(table, numbers, words) {
    is.data.frame(table) && all(c(numbers, words) %in% names(table)) && !anyNA(table[numbers]) &&
      all(vapply(table[numbers], is.numeric, NA), vapply(table[words], is.character, NA))
  }
  sound <- is.list(x) && has(numbers, is.numeric) && has(words, is.character) && all(
    !anyNA(x[c("p.value", "parameter", "dropped")]), !anyNA(c(x$sizes, x$held_out)),
    is_number_within(attr(x$conf.int, "conf.level"), 0, 1, open = TRUE),
    is_table(x$columns, c("effect", "p.adjusted"), c("column", "difference")),
    is_table(x$families, c("p.value", "share"), "family"), is_table(x$rows, "row", "sample"),
    is.list(x$pictures), vapply(x$pictures, is.list, NA)
  )
  if (!sound) {
    abort("`x` is damaged: it is no whole result of homogeneity_test(). Run the test again.")
  }
}
