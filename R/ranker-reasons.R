# Why a row has its score: each predictor's term, and the most adverse ones in words.

model_terms <- function(fit, columns, threads) {
  terms <- fold_codes(rule_terms(fit, columns, threads), fit$encoder)
  colnames(terms) <- fit$encoder$names[seq_len(ncol(terms))]
  terms
}

# The rescale rule (Shrikumar, Greenside and Kundaje 2017): the step from the average row's stratum
# to this row's is shared out as the step between their scores is.
#' @export
rule_terms.rocrank_strata <- function(fit, columns, threads) {
  rule <- fit$rule
  scores <- column_scores(fit, columns, threads)
  if (length(columns) == 1) {
    constant <- weighted.mean(rule$rates, fit$strata$tally$positives + fit$strata$tally$negatives)
    return(structure(cbind(scores - constant), constant = constant))
  }
  terms <- rule_terms(rule$model, columns, threads)
  constant <- rule$rates[stratum_of(attr(terms, "constant"), rule$cuts)]
  total <- rowSums(terms)
  structure(terms * ifelse(total == 0, 0, (scores - constant) / total), constant = constant)
}

model_reasons <- function(fit, columns, threads, most) {
  if (!inherits(cut_model(fit), "rocrank_score")) fit <- cut_model(fit)
  terms <- model_terms(fit, columns, threads)
  terms[is.na(terms)] <- 0
  words <- matrix(NA_character_, nrow(terms), most)
  found <- integer(nrow(terms))
  rows <- seq_len(nrow(terms))
  # Each turn takes every row's largest term that is left. Ties go to the first.
  while (length(rows) > 0) {
    top <- cbind(rows, max.col(terms[rows, , drop = FALSE], "first"))
    top <- top[terms[top] > 0, , drop = FALSE]
    terms[top] <- 0
    rows <- top[, 1]
    said <- character(length(rows))
    for (at in split(seq_along(rows), top[, 2])) {
      said[at] <- reason_words(fit, top[at[1], 2], columns, rows[at])
    }
    # Two columns of a scorecard may share a reason code, which a row gets once.
    fresh <- rowSums(words[rows, , drop = FALSE] == said, na.rm = TRUE) == 0
    found[rows] <- found[rows] + fresh
    words[cbind(rows, found[rows])[fresh, , drop = FALSE]] <- said[fresh]
    rows <- rows[found[rows] < most]
  }
  setNames(as.data.frame(words), paste0("reason_", seq_len(most)))
}

# What these rows have in column j: a scorecard's bin, or else the value or special code.
reason_words <- function(fit, j, columns, rows) {
  x <- columns[[j]][rows]
  if (inherits(fit, "rocrank_scorecard")) {
    card <- fit$rule$cards[[match(j, card_columns(fit$rule))]]
    return(card_reasons(card, fit$encoder)[card_bins(card, x)])
  }
  values <- unique(x)
  words <- format_encoded(fit$encoder, j, values, 7)[match(x, values)]
  for (code in which(fit$encoder$code_of == j)) {
    coded <- which(is.na(x) & columns[[code]][rows] < length(fit$encoder$levels[[code]]))
    words[coded] <- fit$encoder$levels[[code]][columns[[code]][rows[coded]]]
  }
  paste(fit$encoder$names[j], "is", words)
}

# Encoded values of column j as text. Numbers are exact, or have at most `digits`.
format_encoded <- function(encoder, j, x, digits = NULL) {
  known <- x[!is.na(x)]
  type <- encoder$types[j]
  if (type == "number" && !is.null(digits)) {
    known <- ifelse(known == trunc(known), known, signif(known, digits))
  }
  words <- switch(type,
    category = , ordered = c("a new category", format_categories(encoder$levels[[j]]))[known + 1],
    logical = as.character(known != 0),
    cut_text(as.double(known), type)
  )
  replace(rep("missing", length(x)), !is.na(x), words)
}
