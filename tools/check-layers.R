# Checks that calls and includes go down the layers of ARCHITECTURE.md, and never up.

# What each folder of src/core may include, besides itself and all that those may.
core_uses <- list(
  base = NULL, sort = "base", tally = "sort", auc = "sort", infer = "tally", learn = "sort",
  histogram = "learn", tree = "learn", linear = "learn", boost = "learn",
  scorecard = c("learn", "tally"), concordance = "tally", homogeneity = "infer"
)
most_files <- 30

# The prefixes of R/, from the bottom.
r_layers <- c("input", "measure", "infer", "ranker", "homogeneity", "drift", "plot", "db",
              "tidymodels", "cli", "rocrank")

reachable <- function(folder) unique(c(folder, unlist(lapply(core_uses[[folder]], reachable))))

includes_of <- function(file) {
  sub("^#include [\"<](.*)[\">].*", "\\1", grep("^#include [\"<]", readLines(file), value = TRUE))
}

folder_faults <- function(path) {
  folder <- basename(path)
  if (!folder %in% names(core_uses)) return(paste(path, "is not a folder in `core_uses`"))
  files <- list.files(path, "\\.[ch]$", full.names = TRUE)
  upward <- lapply(files, function(file) {
    headers <- includes_of(file)
    outside <- grepl("^(R|binding)|/", headers) & !dirname(headers) %in% c(reachable(folder), "sys")
    sprintf("%s includes %s", file, headers[outside])
  })
  c(unlist(upward), if (length(files) > most_files) paste(path, "has too many files"))
}

# A module is a .c file with its header. Those that use nothing left are peeled off; a circle stays.
circle_faults <- function(files) {
  module <- function(paths) sub("\\.[ch]$", "", sub("^src/core/", "", paths))
  uses <- lapply(split(files, module(files)), function(own) {
    setdiff(intersect(module(unlist(lapply(own, includes_of))), module(files)), module(own))
  })
  repeat {
    free <- !vapply(uses, function(used) any(used %in% names(uses)), NA)
    if (!any(free)) return(sprintf("%s is on or above a circle of includes", names(uses)))
    uses <- uses[!free]
  }
}

tag_faults <- function(headers) {
  tags <- grep("^struct \\w+ \\{", unlist(lapply(headers, readLines)), value = TRUE)
  sprintf("Two headers define %s", unique(sub(" \\{.*", "", tags[duplicated(tags)])))
}

r_faults <- function(files) {
  layer <- match(sub("-.*", "", basename(files)), r_layers)
  if (anyNA(layer)) return(paste(files[is.na(layer)], "is in no layer"))
  defined <- lapply(files, function(file) {
    Filter(function(x) is.call(x) && identical(x[[1]], quote(`<-`)), as.list(parse(file)))
  })
  names <- unlist(lapply(defined, lapply, function(x) deparse1(x[[2]])))
  home <- rep(seq_along(files), lengths(defined))
  upward <- Map(function(assignment, from) {
    used <- codetools::findGlobals(as.function(list(assignment[[3]])))
    above <- which(names %in% used & layer[home] > layer[from])
    sprintf("%s uses %s of %s", files[from], names[above], files[home[above]])
  }, unlist(defined), home)
  c(unique(unlist(upward)), sprintf("%s is defined twice", names[duplicated(names)]))
}

core <- list.files("src/core", "\\.[ch]$", recursive = TRUE, full.names = TRUE)
faults <- c(unlist(lapply(Sys.glob("src/core/*"), folder_faults)), circle_faults(core),
            tag_faults(grep("h$", core, value = TRUE)), r_faults(Sys.glob("R/*.R")))
writeLines(faults)
if (length(faults) > 0) quit(status = 1)
