# The second battery: changes planted in real tables. Each scenario is function(n), and returns two
# data frames of n rows. Needs common.R's shared_path().

real_table <- local({
  read <- list()
  function(name) {
    file <- shared_path("data", paste0(name, ".csv.gz"))
    if (is.null(read[[name]])) read[[name]] <<- read.csv(file, na.strings = "")
    read[[name]]
  }
})

# The label `y` is left out: it stands for a subgroup that the table does not record.
two_parts <- function(name, n) {
  table <- real_table(name)
  rows <- sample.int(nrow(table), 2 * n)
  unname(split(table[rows, names(table) != "y"], rep(1:2, each = n)))
}

# In the first part, the subgroup's share is `rise` greater.
changed_mix <- function(name, rise) {
  function(n) {
    table <- real_table(name)
    member <- runif(2 * n) < mean(table$y) + rep(c(rise, 0), each = n)
    rows <- integer(2 * n)
    for (y in 0:1) rows[member == y] <- sample(which(table$y == y), sum(member == y))
    unname(split(table[rows, names(table) != "y"], rep(1:2, each = n)))
  }
}

# `change` makes new values of the column for a `share` of the first part's rows.
changed_column <- function(name, column, change, share = 1) {
  function(n) {
    parts <- two_parts(name, n)
    hit <- runif(n) < share
    parts[[1]][[column]][hit] <- change(parts[[1]][[column]][hit])
    parts
  }
}

reordered <- function(x) x[sample.int(length(x))]
renamed <- function(from) function(x) replace(x, x %in% from, paste("new", from))

table_battery <- list(
  mix_adult = changed_mix("adult", 0.25),
  mix_wine = changed_mix("wine", 0.3),
  mix_spam = changed_mix("spam", 0.17),
  mix_phoneme = changed_mix("phoneme", 0.3),
  recalibrated_magic = changed_column("magic", 3, function(x) x * 1.05),
  recalibrated_wine = changed_column("wine", "alcohol", function(x) round(x + 0.3, 1)),
  recalibrated_credit = changed_column("credit_data", "Amount",
                                       function(x) 50 * round(x * 1.15 / 50)),
  recalibrated_higgs = changed_column("higgs", 1, function(x) x * 1.2),
  shuffled_wine = changed_column("wine", "density", reordered),
  shuffled_credit = changed_column("credit_data", "Price", reordered),
  shuffled_magic = changed_column("magic", 2, reordered, 0.5),
  shuffled_lending = changed_column("lending_club", "total_bal_il", reordered),
  renamed_adult = changed_column("adult", "workclass", renamed("Local-gov")),
  renamed_bank = changed_column("bank", "job", renamed("services")),
  renamed_lending = changed_column("lending_club", "addr_state", renamed("CA")),
  renamed_german = changed_column("german", 4, renamed("A49"))
)

table_nulls <- sapply(c("adult", "credit_data", "lending_club", "mammography", "spam", "wine"),
                      function(name) function(n) two_parts(name, n), simplify = FALSE)

# Two samples of `rows` rows each, in which the `member` rows have these `shares`.
mixed_rows <- function(table, member, shares, rows) {
  function() {
    chosen <- runif(2 * rows) < rep(shares, each = rows)
    picked <- integer(2 * rows)
    for (side in 0:1) picked[chosen == side] <- sample(which(member == side), sum(chosen == side))
    list(table[head(picked, rows), ], table[tail(picked, rows), ])
  }
}

# Latent semantic analysis: the leading components of the texts' tf-idf, scaled to unit length.
embedded <- function(texts, width) {
  words <- lapply(strsplit(tolower(texts), "[^a-z]+"), function(text) text[nzchar(text)])
  used <- names(which(table(unlist(lapply(words, unique))) >= 10))
  counts <- t(vapply(words, function(text) tabulate(match(text, used), length(used)),
                     integer(length(used))))
  terms <- t(t(log1p(counts)) * log(nrow(counts) / colSums(counts > 0)))
  terms <- Matrix::Matrix(terms / sqrt(pmax(rowSums(terms^2), 1e-9)), sparse = TRUE)
  axes <- eigen(as.matrix(Matrix::crossprod(terms)), symmetric = TRUE)$vectors[, seq_len(width)]
  points <- as.matrix(terms %*% axes)
  points / sqrt(pmax(rowSums(points^2), 1e-9))
}

# Wide real tables, most of them from the package modeldata.
wide_battery <- function() {
  numbers <- function(table) as.matrix(table[vapply(table, is.numeric, NA)])
  foods <- new.env()
  data("small_fine_foods", package = "modeldata", envir = foods)
  reviews <- foods$training_data
  texts <- embedded(reviews$review, 384)
  coffee <- grepl("coffee", tolower(reviews$review))
  more_coffee <- function(rise) mean(coffee) + c(rise * (1 - mean(coffee)), 0)
  meats <- modeldata::meats
  speech <- modeldata::pd_speech
  list(
    good_reviews = mixed_rows(texts, reviews$score == "great", c(1, 0), 50),
    coffee_12 = mixed_rows(texts, coffee, more_coffee(0.12), 150),
    coffee_20 = mixed_rows(texts, coffee, more_coffee(0.2), 150),
    cells = mixed_rows(scale(numbers(modeldata::cells)), modeldata::cells$class == "PS",
                       c(0.35, 0.65), 100),
    meat_spectra = mixed_rows(numbers(meats[1:100]), meats$fat > median(meats$fat), c(0.2, 0.8),
                              40),
    speech = mixed_rows(scale(numbers(speech)), speech$class == "PD", c(0.95, 0.55), 50),
    proteins = mixed_rows(scale(numbers(modeldata::ad_data)),
                          modeldata::ad_data$Class == "Impaired", c(0.8, 0.1), 45),
    sonar = mixed_rows(numbers(real_table("sonar"))[, 1:60], real_table("sonar")$y, c(0.8, 0.2), 40)
  )
}

# For the rivals, which take numeric matrices: a flag for each category and for missing numbers.
as_numeric_parts <- function(parts) {
  flags <- lapply(do.call(rbind, parts), function(x) {
    if (is.character(x)) return(outer(match(x, unique(x)), seq_along(unique(x)), "==") + 0)
    cbind(replace(x, is.na(x), median(x, na.rm = TRUE)), if (anyNA(x)) is.na(x))
  })
  pooled <- unname(do.call(cbind, flags))
  first <- seq_len(nrow(parts[[1]]))
  list(pooled[first, ], pooled[-first, ])
}
