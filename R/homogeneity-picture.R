top_pictures <- function(pool, columns, most = 5) {
  lapply(head(columns$column, most),
         function(name) column_picture(pool$data[[name]], pool$first, name))
}
