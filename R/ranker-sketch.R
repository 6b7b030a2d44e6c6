# The sketch by which a model knows its training rows: a Bloom filter with one hash. It is a fifth
# full, so a fifth of all possible rows seem to be in it. No row can be read from it, and it says
# little about any one row, but a batch of training rows stands out. It is a list of
#
#   bits     the filter
#   rate     the share of all hashes that were entered, which keeps it small
#   chance   the share of new rows that would equal a training row by chance

most_sketched_rows <- 8192

# Numbers are rounded, so that a row is the same after it has been through a text file.
sketch_hashes <- function(encoder, x) row_hashes(x[used_columns(encoder)], rounded = TRUE)

new_sketch <- function(encoder, input) {
  hashes <- sketch_hashes(encoder, input$x)
  rate <- min(1, most_sketched_rows / length(unique(hashes)))
  entered <- which(hashes < rate * 2^53)
  hashes <- hashes[c(entered, entered[input$counts[entered] > 1])]
  # Good and Turing's estimate. A subject's copies count once, since new rows have other subjects.
  # Copies whose labels differ are taken for a common cell, in which new rows will fall too.
  repeated <- function(hashes) mean(hashes %in% hashes[duplicated(hashes)])
  chance <- repeated(hashes)
  if (chance > 0.5 && is.null(input$counts)) {
    unit <- fold_units(input)
    if (!is.null(input$extra[["cluster"]]) || label_agreement(input, unit)$correlation > 0.75) {
      chance <- repeated(hashes[!duplicated(row_hashes(list(hashes, unit[entered])))])
    }
  }
  hashes <- unique(hashes)
  bits <- logical(8 * ceiling(length(hashes) / 2))
  bits[hashes %% length(bits) + 1] <- TRUE
  list(bits = packBits(bits), rate = rate, chance = chance)
}

validate_sketch <- function(sketch) {
  is.null(sketch) || all(is.raw(sketch$bits), length(sketch$bits) > 0,
                         is_number_within(sketch$rate, 0, 1), is_number_within(sketch$chance, 0, 1))
}

# The estimated share of the distinct encoded rows `x` that a checked model was trained on, with a
# p-value for none. It is NA for a model without a sketch, and where most new rows would repeat a
# training row anyway.
training_share <- function(fit, x) {
  sketch <- cut_model(fit)[["sketch"]]
  if (is.null(sketch) || sketch$chance > 0.75) return(NA_real_)
  hashes <- sketch_hashes(fit$encoder, x)
  hashes <- unique(hashes[hashes < sketch$rate * 2^53])
  if (length(hashes) == 0) return(NA_real_)
  bits <- as.logical(rawToBits(sketch$bits))
  found <- sum(bits[hashes %% length(bits) + 1])
  expected <- mean(bits) + (1 - mean(bits)) * sketch$chance
  structure(max(0, (found / length(hashes) - expected) / (1 - expected)),
            p.value = pbinom(found - 1, length(hashes), expected, lower.tail = FALSE))
}

# Whether enough of the rows are clearly training rows to flatter the model.
has_training_rows <- function(fit, x) {
  share <- training_share(fit, x)
  isTRUE(share > 0.1 + cut_model(fit)$sketch$chance / 4 && attr(share, "p.value") < 1e-5)
}
