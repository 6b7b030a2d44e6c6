#' What every model keeps, runs and reports
#'
#' A model is a plain list with a format version, to be stored with [saveRDS()]. It holds no row of
#' the data and no code, and it does not depend on the order of the rows or on the seed.
#'
#' @section Private values:
#' `label ~ .`, and a table of predictors, leave out identifiers and time stamps with a message:
#' text that is nearly all distinct, row numbers, long numeric codes, columns with many values and
#' a name such as `customer_id`, clock times that are nearly all distinct, and dates that come at a
#' fixed step or have a name such as `date` or `created_at`. A column that is named in the formula,
#' `monotone`, `special` or `breaks` stays: `label ~ . + date`.
#'
#' Categories that fewer than 5 rows hold, or 5 clusters, become one category, `other (rare)`. Their
#' names are not stored, so any category that the model does not know is scored as that one. Rare
#' levels of an ordered factor are pooled if they are neighbours, and otherwise count as missing.
#' A level that no row holds is forgotten too, so new rows that have it count as unknown.
#' `options(rocrank.min_count = 1)` keeps every category.
#' @section Terms:
#' A term of the formula may call only these functions of R, each of which works row by row:
#'
#' * Arithmetic, comparisons, `!`, `&`, `|`, `xor()`, `I()`, `ifelse()`, `replace()`, `pmin()`,
#'   `pmax()`, `%in%` a constant set, `is.na()`, `is.nan()`, `is.finite()` and `is.infinite()`.
#' * `abs()`, `sign()`, `sqrt()`, `exp()`, `expm1()`, the logarithms, the rounding and trigonometric
#'   functions, `plogis()`, `qlogis()`, `pnorm()` and `qnorm()`.
#' * `poly()`, `splines::ns()`, `splines::bs()` and `scale()`, which keep what they learned;
#'   `cut()` and `findInterval()` at given breaks; and `cbind()`.
#' * `factor()`, `as.factor()`, `ordered()`, `relevel()`, `as.numeric()`, `as.integer()`,
#'   `as.logical()`, `as.character()`, `as.Date()`, `as.POSIXct()`, `difftime()` with its `units`,
#'   and `format()` of a date or time as digits, such as `"%H"`.
#' * `nchar()`, `substr()`, `toupper()`, `tolower()`, `trimws()`, `startsWith()`, `endsWith()`,
#'   `grepl()`, `sub()`, `gsub()`, `paste()` and `paste0()`.
#'
#' Constants from the formula's environment are written in. Any other term, such as `x / max(x)` or
#' a call of your own function, is refused: compute it as a column first. A stored model that has
#' such a term looks for a column of that name, such as `` `cap(x)` ``. So does the label.
#' @section Repeated subjects:
#' A learner tunes itself, and finds the AUC that it prints, on held-out rows. Rows of one subject
#' would give each other's labels away, so they are held out together, and count for less the more
#' their labels agree. Name the subject with `cluster`, as in `cluster = customer`.
#'
#' Without it, a learner uses an identifier that it left out, if that repeats. Failing that, it
#' looks for copies of rows, and for rows that agree in several columns far more often than chance
#' allows, and whose labels agree more than those of merely similar rows. `print()` names those
#' columns. It cannot find subjects that have no fixed values, or that have more rows each than
#' there are subjects.
#'
#' A model also keeps a sketch of at most 4 kB, a Bloom filter, by which it notices when it is given
#' its own training rows as new ones. No row can be read from it.
#' @section New rows:
#' Columns are matched by name, and only those that the model uses are needed. A category is its
#' value, whatever holds it: 4, `"4"` and `factor(4)` are one. Letter case and spaces at either end
#' do not matter, unless they tell two of the model's categories apart. There is a warning if more
#' rows have an unknown category than the rare ones of training would explain.
#' @name rocrank-models
NULL
