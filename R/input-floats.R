# 32-bit floats. Stored as one, 0.7 comes back as 0.699999988, which is below a cut at 0.7 and
# differs from the 0.7 of any other file.

nearest_float <- function(x) readBin(writeBin(x, raw(), size = 4), "double", length(x), size = 4)

# Each float as the double of the shortest decimal that gives it back. That is the number that was
# typed, if it had at most 6 digits. A double that is no float stays as it is.
float_decimals <- function(x) {
  floats <- as.double(unclass(x))
  left <- which(floats != 0 & is.finite(floats))
  for (digits in 6:9) {
    decimals <- signif(floats[left], digits)
    fits <- nearest_float(decimals) == floats[left]
    floats[left[fits]] <- decimals[fits]
    left <- left[!fits]
  }
  `attributes<-`(floats, attributes(x))
}
