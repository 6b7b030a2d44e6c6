# A scorecard in SQL: one CASE a column.

#' @export
score_sql.rocrank_scorecard <- function(fit, dialect) {
  number <- function(x) sql_double(sql_number(x, dialect), dialect)
  paste0("((", number(fit$rule$offset), " - ", points_sql(fit, dialect), ") / ",
         number(fit$rule$factor), ")")
}

points_sql <- function(fit, dialect) {
  rule <- fit$rule
  sql_sum(c(sql_plain_number(rule$base, dialect),
            cards_sql(fit, lapply(rule$cards, `[[`, "points"), dialect)), group = 64)
}

column_points_sql <- function(fit, dialect) {
  sql <- cards_sql(fit, lapply(fit$rule$cards, `[[`, "points"), dialect)
  setNames(sprintf("CAST(%s AS INTEGER)", sql),
           sprintf("points_%s", fit$encoder$names[card_columns(fit$rule)]))
}

# For each card, the whole number that `values` has for the row's bin.
cards_sql <- function(fit, values, dialect, cards = fit$rule$cards) {
  places <- vapply(cards, function(card) as.double(card$column), 0)
  columns <- sql_columns(fit$encoder, places, dialect)[places]
  as.character(Map(card_sql, cards, columns, values, list(dialect)))
}

card_sql <- function(card, column, values, dialect) {
  last <- length(values)
  if (!is.null(card$groups)) return(sql_lookup(column, values[c(last - 0:1, card$groups)], dialect))
  x <- column$raw %||% column$value
  exact <- lapply(exact_values(card), rev)
  tests <- c(
    if (is.null(column$raw)) paste(x, "IS NULL") else sql_fill(dialect$missing_number, x),
    paste(x, "=", sql_plain_number(exact$value, dialect), recycle0 = TRUE),
    sql_at_least(x, rev(card$cuts), dialect)
  )
  bins <- c(last, exact$bin, rev(seq_along(card$cuts)) + 1)
  sql_case(tests, sql_plain_number(values[bins], dialect), sql_plain_number(values[1], dialect))
}

# All bins are ranked once, from the most adverse. A row's k-th reason is then the k-th least of its
# bins' ranks. A reason that several columns share has one rank: the least that they give it.
reasons_sql <- function(fit, dialect, most) {
  cards <- fit$rule$cards
  terms <- as.double(unlist(lapply(cards, card_terms, fit$rule$factor)))
  words <- as.character(unlist(lapply(cards, card_reasons, fit$encoder)))
  card <- rep(seq_along(cards), vapply(cards, card_size, 0L))
  adverse <- head(order(-terms), sum(terms > 0))
  rank <- match(seq_along(terms), adverse)
  shared <- words %in% words[card != card[match(words, words)]]
  slots <- split(adverse, ifelse(shared, -match(words, words), card)[adverse])
  ranks <- vapply(slots, function(bins) {
    own <- split(replace(rank, -bins, length(adverse) + 1), card)[unique(card[bins])]
    sql <- cards_sql(fit, own, dialect, cards[unique(card[bins])])
    if (length(sql) == 1) sql else sql_least(sql, 1, dialect)
  }, "", USE.NAMES = FALSE)
  ranks <- sql_staged(ranks, dialect)
  words <- sql_string(words[adverse], dialect)
  reasons <- vapply(seq_len(most), function(k) {
    if (k > length(ranks)) return(sql_case("1 = 0", "''"))
    sql_let(sql_least(ranks, k, dialect), function(rank) {
      paste("CASE", rank, paste("WHEN", seq_along(words), "THEN", words, collapse = " "), "END")
    }, dialect)
  }, "")
  setNames(reasons, paste0("reason_", seq_len(most)))
}

sql_least <- function(values, k, dialect) {
  if (!is.null(dialect$ranked)) return(sql_fill(dialect$ranked, paste(values, collapse = ", "), k))
  paste0("(SELECT rocrank_rank FROM (SELECT rocrank_rank, ROW_NUMBER() OVER (ORDER BY ",
         "rocrank_rank) AS rocrank_place FROM (",
         paste("SELECT", values, "AS rocrank_rank", collapse = " UNION ALL "),
         ") AS rocrank_ranks) AS rocrank_places WHERE rocrank_place = ", k, ")")
}
