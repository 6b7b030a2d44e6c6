# Real rows in time order, with no known incident. Each stream has predictors, the label `y`, the
# period `t`, and the attribute `reference`: how many of its first periods are the reference.

source(shared_path("streams", "streams.R"))

# The rows of bank are in order of time, from May 2008, and name their month but not its year.
bank_months <- function() {
  bank <- read.csv(shared_path("data", "bank.csv.gz"))
  month <- match(bank$month, tolower(month.abb))
  bank$period <- sprintf("%d-%02d", 2008 + cumsum(c(0, diff(month) < 0)), month)
  bank[names(bank) != "duration"]
}

as_stream <- function(rows, t, reference) {
  structure(cbind(rows, t = t)[order(t), ], reference = reference)
}

# These need the CRAN packages hflights, Lahman and modeldata.
further_streams <- list(
  houston_weekly = function() {
    flights <- subset(as.data.frame(hflights::hflights), !is.na(ArrDelay))
    day <- as.POSIXlt(ISOdate(2011, flights$Month, flights$DayofMonth))$yday
    flights$y <- as.integer(flights$ArrDelay > 15)
    columns <- c("Origin", "UniqueCarrier", "DepTime", "Distance", "DepDelay", "TaxiOut", "y")
    as_stream(flights[day < 364, columns], day[day < 364] %/% 7 + 1, 12)
  },
  # Whether a batter plays in the next season. In 1973 one league's pitchers stopped batting, which
  # is a lasting step, so the stream starts there.
  baseball_yearly = function() {
    seasons <- Lahman::Batting
    seasons$y <- as.integer(paste(seasons$playerID, seasons$yearID + 1) %in%
                              paste(seasons$playerID, seasons$yearID))
    seasons$age <- seasons$yearID - Lahman::People$birthYear[match(seasons$playerID,
                                                                   Lahman::People$playerID)]
    seasons <- subset(seasons, yearID %in% 1973:2018)
    as_stream(seasons[c("lgID", "age", "G", "AB", "H", "HR", "BB", "SO", "y")],
              seasons$yearID - 1972, 12)
  },
  # Whether a station has more riders than it had two weeks before.
  chicago_quarterly = function() {
    days <- as.data.frame(modeldata::Chicago)
    days$y <- as.integer(days$ridership > days$Clark_Lake)
    columns <- c("Clark_Lake", "Austin", "Harlem", "temp", "humidity", "wind", "weather_rain", "y")
    t <- (seq_len(nrow(days)) - 1) %/% 91 + 1
    as_stream(days[t <= 62, columns], t[t <= 62], 16)
  }
)
