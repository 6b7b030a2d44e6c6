# Labels: which value is the positive class, and which rows have it.

obvious_pairs <- c(yes = "no", true = "false", case = "control", positive = "negative",
                   bad = "good")

class_nouns <- c("positives", "negatives")

check_label_type <- function(label, name) {
  if (is.null(attributes(label)) && (is.numeric(label) || is.logical(label))) return(label)
  if (is.data.frame(label) && length(label) == 1) label <- label[[1]]
  if (is_labelled(label)) label <- plain_values(label, labels = TRUE)
  if (inherits(label, "integer64")) {
    need_package("bit64", "An integer64 label")
    label <- as.double(label)
  }
  known <- is.factor(label) || is.logical(label) || is.numeric(label) || is.character(label)
  if (!known || NCOL(label) != 1) {
    abort("`", name, "` must be a logical, numeric, factor or character vector, not ",
          describe(label), ".")
  }
  if (is.factor(label) && anyNA(levels(label))) factor(label) else label
}

fold_case <- function(x) tolower(iconv(as_utf8(as.character(x)), "UTF-8", "ASCII", "byte"))

is_obvious_pair <- function(words) {
  length(words) == 2 && any(obvious_pairs[words] == rev(words), na.rm = TRUE)
}

event_terms <- c(
  "default", "defaulted", "defaulter", "delinquent", "charged", "fraud", "fraudulent", "churn",
  "churned", "dead", "death", "died", "deceased", "event", "fail", "failed", "failure", "disease",
  "diseased", "sick", "cancer", "malignant", "abnormal", "relapse", "relapsed", "recurrence",
  "progression", names(obvious_pairs)
)

has_word <- function(names, words) {
  vapply(names, function(name) any(name_words(name) %in% words), NA, USE.NAMES = FALSE)
}

# "Default" names an event, but "no default" and "event-free" do not.
names_event <- function(names) {
  has_word(names, event_terms) & !has_word(names, c("no", "non", "not", "never", "without", "free"))
}

# Which of two values is positive: 1 or 2.
default_positive <- function(values, name) {
  if (!is.character(values) && !is.factor(values)) return(if (values[[1]] > values[[2]]) 1L else 2L)
  words <- fold_case(values)
  if (is_obvious_pair(words)) return(which(words %in% names(obvious_pairs)))
  if (is.character(values)) {
    abort("`", name, "` has the values ", listed(quoted(sort(values))), ". Say which is the ",
          "positive class with `positive =`.")
  }
  second <- which.max(as.integer(values))
  if (identical(names(levels(values)), c("0", "1"))) return(second)
  events <- names_event(as.character(values))
  if (events[-second] && !events[second]) {
    abort("`", name, "` has the levels ", listed(quoted(values[c(3 - second, second)])), ". The ",
          "second would be the positive class, but the first looks like the event. Say which is ",
          "positive with `positive =`.")
  }
  message("Taking ", quoted(values[second]), " as the positive class of `", name,
          "`. Set `positive =` to choose.")
  second
}

find_value <- function(positive, values) {
  if (!is.atomic(positive) || length(positive) != 1 || is.na(positive)) {
    abort("`positive` must be one value of the label, not ", describe(positive), ".")
  }
  plain <- function(x) if (is.factor(x)) as.character(x) else x
  positive <- plain_values(positive)
  found <- match(plain(positive), plain(values))
  if (is.na(found)) found <- match(fold_case(positive), fold_case(values))
  # Value labels may also be given by their codes.
  codes <- if (is.factor(values)) names(levels(values))[values]
  if (is.na(found)) match(category_text(positive), codes) else found
}

given_positive <- function(positive, values, name) {
  found <- find_value(positive, values)
  if (is.na(found)) {
    abort("`positive` is ", quoted(positive), ", but `", name, "` has the values ",
          listed(quoted(values)), ". Use one of them.")
  }
  found
}

# Whether a label's only value is the positive class, or NULL if nothing tells.
is_lone_positive <- function(value, positive) {
  word <- fold_case(value)
  if (!is.null(positive)) {
    !is.na(find_value(positive, value))
  } else if (word %in% c("1", names(obvious_pairs), "0", "-1", obvious_pairs)) {
    word %in% c("1", names(obvious_pairs))
  } else if (is.factor(value) && nlevels(value) == 2) {
    as.integer(value) == 2
  }
}

abort_one_class <- function(value, positive, name) {
  is_positive <- is_lone_positive(value, positive)
  absent <- if (is.null(is_positive)) "second class" else class_nouns[is_positive + 1]
  abort("`", name, "` has no ", absent, ": every row is ", quoted(value), ". Both classes are ",
        "needed.", class = "rocrank_one_class")
}

is_two_valued <- function(x) is.atomic(x) && length(unique(x[!is.na(x)])) == 2

swap_hint <- " The score and the label may be swapped: try them the other way round."

# Equal values can differ as bytes (0 and -0, text in two encodings, accents stored apart, "Yes" and
# "YES"). This gives each one spelling, or says that there are more than two.
tidy_label <- function(label, name, score) {
  label <- plain_values(label)
  values <- label[!duplicated(label)]
  words <- if (length(values) > 2 && length(values) < 100) fold_case(values)
  if (is_obvious_pair(unique(words))) return(words[match(label, values)])
  if (length(values) > 2) {
    abort("`", name, "` has ", counted(length(values), "value"), " (", listed(quoted(head(values))),
          ") but needs 2.", if (is_two_valued(score)) swap_hint else " Drop or merge the others.")
  }
  values[match(label, values)]
}

# NULL if the label has a missing value or a third one.
pack_label <- function(label, threads = 1L) {
  packed <- .Call(C_pack_label, list(label = label, threads = threads))
  if (is.null(packed)) return(NULL)
  packed$values <- `names<-`(label[if (is.na(packed$other)) 1 else c(1, packed$other)], NULL)
  if (!anyNA(packed$values) && !identical(packed$values[1], packed$values[2])) packed
}

invert_bits <- function(bits, rows) .Call(C_invert_bits, list(bits = bits, rows = rows))

# From a logical vector with no missing value to bits.
pack_bits <- function(flags) {
  if (length(flags) == 0) return(raw())
  bits <- .Call(C_pack_label, list(label = flags))$bits
  if (flags[[1]]) invert_bits(bits, length(flags)) else bits
}

# Whether each row of an input is positive.
is_positive <- function(input) .Call(C_unpack_bits, list(bits = input$bits, rows = input$rows))
