# The codes of `by`, `cluster` and `block`.

# The `code` of each row among the distinct `values`, and the `keys` that name those in a table.
# Unless they are `sorted`, codes are numbered as they first appear.
group_codes <- function(values, name, sorted = FALSE) {
  if (is.list(values)) return(crossed_codes(values, name, sorted))
  if (is.raw(values) || is.complex(values)) {
    abort("`", name, "` must be a factor, text, numbers or dates, not ", describe(values), ".")
  }
  if (!is.null(dim(values))) dim(values) <- NULL
  wide <- inherits(values, "integer64")
  if (wide) need_package("bit64", paste0("An integer64 `", name, "`"))
  distinct <- if (sorted) sort(unique(values)) else unique(values)
  plain <- if (wide) as.character else function(x) as.vector(unclass(x))
  code <- match(plain(values), plain(distinct))
  if (wide) distinct <- plain(distinct)
  list(code = code, values = distinct, keys = list(group = distinct))
}

# The combinations of several columns that occur.
crossed_codes <- function(columns, name, sorted) {
  each <- lapply(columns, group_codes, name, sorted)
  if (length(each) == 1) return(each[[1]])
  code <- Reduce(function(code, column) {
    group_codes((code - 1) * length(column$values) + column$code, name, sorted)$code
  }, each, 1)
  first <- match(seq_len(max(code)), code)
  keys <- lapply(each, function(column) column$values[column$code[first]])
  names(keys)[names(keys) == "score"] <- "score.1"
  list(code = code, values = do.call(paste, c(unname(keys), sep = ", ")), keys = keys)
}

# Whether each cluster has one of `codes` only.
is_nested <- function(cluster, codes) all(codes == codes[match(cluster, cluster)])

# `code` runs from 1 to `count`.
sum_by_code <- function(values, code, count = max(code, 0)) {
  .Call(C_sum_by_code, list(values = as.double(values), code = as.integer(code), count = count))
}
