#' Fit a scorecard again
#'
#' Fits a card on other rows, with other columns or with other settings. Whatever you do not give
#' stays as it was. A recalibration does not carry over. A card from [as_scorecard()] has its bins
#' as its `breaks`, so only its points are fitted, unless you give `breaks = NULL`.
#'
#' @param object A model from [ranker_scorecard()] or [as_scorecard()].
#' @param formula A formula in which a dot stands for the card's label or its candidates, such as
#'   `. ~ . - age`. It may be left out.
#' @param data A data frame, since a card keeps no copy of its rows.
#' @param ... Other arguments of [ranker_scorecard()]. Each replaces the card's own. Give `weights`,
#'   `counts`, `cluster` and `subset` again.
#' @return A model of class `rocrank_scorecard`.
#' @examples
#' card <- ranker_scorecard(case ~ spontaneous + induced + parity, infert, subset = stratum <= 60)
#' update(card, . ~ . - parity, infert, max_bins = 2)
#' update(as_scorecard(scorecard_table(card)), data = infert)
#' @export
update.rocrank_scorecard <- function(object, formula = . ~ ., data, ...) {
  old <- check_model(object, "object")
  if (is.list(formula)) data <- formula
  if (missing(formula) || is.list(formula)) formula <- `environment<-`(. ~ ., parent.frame())
  if (missing(data)) abort("`data` is missing. A card keeps no copy of its training rows.")
  if (was_weighted(old) && is.null(old[["horizon"]]) && !"weights" %in% ...names()) {
    abort("The card was fitted with `weights`. Give them again, or `weights = NULL` for none.")
  }
  terms <- terms_of(old$encoder, seq_along(old$encoder$names))
  if (is.null(old$encoder$terms)) terms[] <- lapply(names(terms), as.name)
  formula <- updated_formula(formula, old$response, terms)
  arguments <- names(formals(scorecard_settings))[-1]
  given <- sapply(intersect(...names(), arguments), simplify = FALSE,
                  function(name) ...elt(match(name, ...names())))
  read <- function(..., positive = NULL, horizon = old[["horizon"]]) {
    known <- old[["cause"]] %||% if (identical(formula[[2]], old$response)) old$classes[[1]]
    if (identical(old$classes[[2]], "negative")) known <- NULL
    named <- modifyList(as.list(old$encoder$special),
                        as.list(named_values(given$special, given$breaks)))
    learner_input(formula, data, ..., positive = positive %||% known, horizon = horizon,
                  .special = named)
  }
  input <- ignoring(arguments, read)(...)
  settings <- do.call(scorecard_settings, c(list(input), given), quote = TRUE)
  # A stored term has its constants written in, and so may have another name now.
  renamed <- names(terms)[match(input$encoder$names, vapply(terms, term_name, ""))]
  from <- match(renamed, old$encoder$names)
  carried <- carried_settings(old, from, input$encoder)
  kept <- setdiff(names(carried), names(given))
  fit <- fit_scorecard(input, replace(settings, kept, carried[kept]), data)
  if (!"reasons" %in% names(given)) {
    fit$rule$cards <- lapply(fit$rule$cards, with_old_reasons, fit$encoder, old, from)
  }
  fit
}

# A bin that is still there keeps its reason, and a new one gets that of its column.
with_old_reasons <- function(card, encoder, old, from) {
  before <- old$rule$cards[match(from[card$column], card_columns(old$rule))][[1]]
  if (is.null(before$reasons)) return(card)
  same <- match(card_words(card, encoder), card_words(before, old$encoder))
  if (length(unique(before$reasons)) == 1) same[] <- 1
  replace(card, "reasons", list(before$reasons[same]))
}

updated_formula <- function(formula, response, terms) {
  if (!inherits(formula, "formula")) {
    abort("`formula` must be like . ~ . - age, not ", describe(formula), ".")
  }
  label <- if (length(formula) < 3 || identical(formula[[2]], quote(.))) response else formula[[2]]
  if (is.null(label)) abort("The card does not know its label. Name it, as in default ~ .")
  sum <- Reduce(function(left, right) call("+", left, right), terms) %||% 1
  right <- do.call(substitute, list(formula[[length(formula)]], list(. = call("(", sum))))
  structure(call("~", label, right), class = "formula", .Environment = environment(formula))
}

# A card's settings for the columns of another encoder, which were its columns `from`.
carried_settings <- function(old, from, encoder) {
  settings <- old$settings
  special <- unname(settings$special[from])
  breaks <- unname(settings$breaks[from])
  for (j in which(!is.na(from))) {
    levels <- old$encoder$levels[[from[j]]]
    type <- old$encoder$types[from[j]]
    reordered <- type == "ordered" && !identical(levels, encoder$levels[[j]])
    if (type != encoder$types[j] || reordered) {
      abort("The column `", encoder$names[j], "` does not have the ", type_nouns[[type]], " that ",
            "the card knows. Convert it.")
    }
    if (type != "category") next
    known <- match(encoder$levels[[j]], levels)
    special[j] <- list(which(known %in% special[[j]]))
    if (is.null(breaks[[j]])) next
    breaks[[j]] <- replace(breaks[[j]][known], is.na(known), max(breaks[[j]]) + 1L)
  }
  auto <- automatic_trend * (automatic_trend %in% settings$monotone & encoder$types != "category")
  c(settings[c("phi", "max_bins", "scaling", "min_share")],
    list(monotone = ifelse(is.na(from), auto, settings$monotone[from]), special = special,
         breaks = breaks, keep = which(from %in% settings$keep), reasons = settings$reasons[from]))
}
