# Conditions and rules in words, for the learners whose strata are sets of boxes.

# In a column of whole numbers, x < 1998.5 parts the rows as x < 1999 does, which reads better.
whole_cuts <- function(cuts, column) {
  is_whole <- function(x) all(x == trunc(x), na.rm = TRUE)
  if (is_whole(column[1:20]) && is_whole(column)) ceiling(cuts) else cuts
}

# Dates are whole days, so rounding a cut up moves no date across it.
cut_text <- function(cuts, type) {
  text <- exact_digits(cuts)
  shown <- abs(cuts) < if (type == "date") 7e5 else 6e10
  if (type == "date") text[shown] <- format(.Date(ceiling(cuts[shown])))
  if (type == "time") text[shown] <- time_text(cuts[shown])
  if (type == "duration") paste(text, "secs") else text
}

time_text <- function(seconds) {
  rest <- ifelse(seconds < 0, paste0(" + ", exact_digits(seconds %% 1), " secs"),
                 sub("^[^.]*", "", exact_digits(seconds)))
  paste0(format(.POSIXct(floor(seconds), "UTC"), "%Y-%m-%d %H:%M:%S"),
         ifelse(seconds %% 1 == 0, "", rest), " UTC", recycle0 = TRUE)
}

# Quoted only where the bare text could be misread.
format_categories <- function(levels) {
  odd <- grepl("^$|^ | $|[,{}()\"[:cntrl:]]|^missing$|^not | and | or ", levels, useBytes = TRUE)
  odd <- odd & levels != rare_label
  replace(levels, odd, quoted(levels[odd]))
}

# `inside` flags the members among `words`. The shorter of the set and its complement is named, if
# `complement` allows it.
set_condition <- function(name, words, inside, complement = sum(inside) > length(words) / 2) {
  named <- words[inside != complement]
  if (length(named) == 0) return("")
  if (length(named) == 1) return(paste(name, if (complement) "is not" else "is", named))
  paste0(name, if (complement) " not", " in {", toString(named), "}")
}

# Conditions lower <= x < upper on column j, where NA is no bound. `missing` says whether a missing
# value meets them, or is NA where that goes unsaid. `values` is FALSE if nothing else does.
bounds_condition <- function(encoder, j, lower, upper, missing, values = TRUE) {
  name <- encoder$names[j]
  type <- encoder$types[j]
  text <- if (type %in% c("ordered", "logical")) {
    ranks_condition(name, type, encoder$levels[[j]], lower, upper)
  } else {
    bound <- function(x) replace(x, !is.na(x), cut_text(x[!is.na(x)], type))
    format_comparison(name, bound(lower), bound(upper), "<")
  }
  gap <- if (j %in% encoder$code_of) "missing or special" else "missing"
  unbounded <- is.na(lower) & is.na(upper)
  text[unbounded] <- ifelse(missing[unbounded] %in% FALSE, paste(name, "is not", gap), "")
  also <- missing %in% TRUE & !unbounded
  text[also] <- paste0(text[also], " (or ", gap, ")")
  replace(text, !values, paste(name, "is", gap))
}

format_comparison <- function(name, lower, upper, below) {
  ifelse(is.na(lower), paste(name, below, upper),
         ifelse(is.na(upper), paste(name, ">=", lower), paste(lower, "<=", name, below, upper)))
}

ranks_condition <- function(name, type, levels, lower, upper) {
  words <- if (type == "logical") c("FALSE", "TRUE") else format_categories(levels)
  first <- ceiling(lower) + (type == "logical")
  last <- ceiling(upper) - (type != "logical")
  from <- replace(first, is.na(first), 1)
  to <- replace(last, is.na(last), length(words))
  word <- function(at) words[pmax(at, 1)]
  ifelse(from == to, paste(name, "is", word(from)),
         format_comparison(name, word(first), word(last), "<="))
}

# `conditions` has a vector for each column, with a string a box: "" for none.
format_boxes <- function(conditions, boxes) {
  linked <- lapply(conditions, function(text) {
    replace(text, nzchar(text), paste(" and", text[nzchar(text)]))
  })
  sub(" and ", "", do.call(paste0, c(list(character(boxes)), linked)), fixed = TRUE)
}

# A rule for each of `count` strata. "; or" binds more loosely than "and".
format_strata <- function(boxes, stratum, count) {
  boxes[!nzchar(boxes)] <- "all rows"
  vapply(split(boxes, factor(stratum, seq_len(count))), paste, "", collapse = "; or ",
         USE.NAMES = FALSE)
}

# The strata from the top, each rule's alternatives on lines of their own. Of many strata only the
# ends are shown, and of a long rule only the start. `words` gives the rules of some strata,
# and `lowest` is the bottom one's score.
print_strata_rules <- function(fit, lowest, words, most_strata, most_lines) {
  tally <- fit$strata$tally
  count <- length(tally$positives)
  shown <- seq_len(count)
  if (count > most_strata + 2) shown <- shown[pmin(shown, rev(shown)) <= most_strata / 2]
  columns <- list(stratum = count + 1 - shown,
                  n = format_count((positive_rows(tally) + negative_rows(tally))[shown]),
                  rate = sprintf("%.3f", strata_rates(tally)[shown]),
                  score = sprintf("%.3f", c(fit$strata$cuts, lowest)[shown]))
  left <- do.call(paste, Map(function(name, x) format(c(name, x), justify = "right"),
                             names(columns), columns))
  margin <- nchar(left[1]) + 2
  rules <- lapply(words(shown), rule_lines, max(30, getOption("width") - margin), most_lines)
  cat("\n", left[1], "  rule\n", sep = "")
  for (k in seq_along(shown)) {
    if (k > 1 && shown[k] > shown[k - 1] + 1) {
      print_more(count - length(shown), "stratum", "strata", where = "strata_table()")
    }
    starts <- format(c(left[k + 1], character(length(rules[[k]]) - 1)), width = margin)
    cat(paste0(starts, rules[[k]], "\n"), sep = "")
  }
}

rule_lines <- function(rule, width, most) {
  start <- substr(rule, 1, min(width * (most + 1), nchar(rule)))
  parts <- strsplit(gsub("; or ", "\nor ", start, fixed = TRUE), "\n", fixed = TRUE)[[1]]
  lines <- unlist(lapply(parts, wrap_conditions, width))
  if (length(lines) > most || start != rule) c(head(lines, most - 1), "   ...") else lines
}

# Breaks lines between conditions where it can.
wrap_conditions <- function(text, width) {
  conditions <- strsplit(gsub(" and ", "\nand ", text, fixed = TRUE), "\n", fixed = TRUE)[[1]]
  lines <- conditions[1]
  for (condition in conditions[-1]) {
    longer <- paste(lines[length(lines)], condition)
    fits <- nchar(longer) <= width
    lines <- if (fits) c(head(lines, -1), longer) else c(lines, paste("  ", condition))
  }
  unlist(lapply(lines, function(line) {
    if (nchar(line) <= width) return(line)
    strwrap(line, width, indent = 3 * startsWith(line, " "), exdent = 5)
  }))
}
