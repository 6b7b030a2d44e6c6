# Before R 4.2, Map() refuses an empty argument beside a longer one, where it now gives no results.
if (getRversion() < "4.2.0") {
  Map <- function(f, ...) { # nolint: object_name_linter.
    if (all(lengths(list(...)) > 0)) return(base::Map(f, ...))
    named <- !is.null(names(..1)) || is.character(..1)
    if (named) setNames(list(), character()) else list()
  }
}
