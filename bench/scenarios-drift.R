# The rows of bank are in order of time, from May 2008, and name their month but not its year.
bank_months <- function() {
  bank <- read.csv(shared_path("data", "bank.csv.gz"))
  month <- match(bank$month, tolower(month.abb))
  bank$period <- sprintf("%d-%02d", 2008 + cumsum(c(0, diff(month) < 0)), month)
  bank[names(bank) != "duration"]
}
