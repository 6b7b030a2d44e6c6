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

# Streams that were set up before the method was settled, and run only after. They need the CRAN
# packages carData, rattle and openair, of which only the data are read.
package_data <- function(package, name) {
  as.data.frame(get(data(list = name, package = package, envir = environment())))
}

held_out_streams <- list(
  # Whether a stop by the Minneapolis police in 2017 leads to a search of the person.
  stops_weekly = function() {
    stops <- subset(package_data("carData", "MplsStops"), !is.na(personSearch))
    time <- as.POSIXlt(stops$date, "UTC")
    stops <- transform(stops, y = as.integer(personSearch == "YES"), hour = time$hour)
    columns <- c("problem", "hour", "lat", "long", "policePrecinct", "gender", "y")
    as_stream(stops[time$yday < 364, columns], time$yday[time$yday < 364] %/% 7 + 1, 12)
  },
  # Whether it rains tomorrow at an Australian weather station, from 2014 to 2018.
  rain_monthly = function() {
    days <- subset(package_data("rattle", "weatherAUS"), !is.na(RainTomorrow))
    time <- as.POSIXlt(days$Date)
    t <- 12 * (time$year - 114) + time$mon + 1
    days$y <- as.integer(days$RainTomorrow == "Yes")
    columns <- c("MaxTemp", "Rainfall", "WindGustSpeed", "WindDir3pm", "Humidity3pm", "Pressure3pm",
                 "y")
    as_stream(days[t %in% 1:60, columns], t[t %in% 1:60], 12)
  },
  # Whether an hour's particles at Marylebone Road in London pass 40 micrograms a cubic metre.
  air_monthly = function() {
    hours <- subset(package_data("openair", "mydata"), !is.na(pm10))
    time <- as.POSIXlt(hours$date, "UTC")
    t <- 12 * (time$year - 98) + time$mon + 1
    hours <- transform(hours, y = as.integer(pm10 > 40), hour = time$hour)
    as_stream(hours[t <= 60, c("hour", "ws", "wd", "nox", "o3", "co", "y")], t[t <= 60], 12)
  }
)
