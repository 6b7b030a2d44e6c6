#' Score-generating functions
#'
#' A W-statistic averages \eqn{\phi(u)} over the positives, where \eqn{u} is a row's rank among all
#' N rows, divided by N + 1. The choice of \eqn{\phi} says which part of the list matters.
#'
#' | Function | \eqn{\phi(u)} | Looks at |
#' |---|---|---|
#' | `phi_mww()` | u | The whole list, as the AUC and the Mann-Whitney-Wilcoxon test do |
#' | `phi_local(u0)` | u from `u0` up, else 0 | The top `1 - u0` of the list |
#' | `phi_push(q)` | u to the power `q` | The top, smoothly |
#' | `phi_normal()` | `qnorm(u)` | Both ends, as van der Waerden's test does |
#' | `phi_savage()` | `-log(1 - u)` | The top, as the log-rank test does |
#' | `phi_median()` | 1 above one half, else 0 | The upper half, as the median test does |
#'
#' @param u0 A number between 0 and 1: the share of the list that is ignored.
#' @param q A number above 0. The larger, the more the top counts.
#' @param f A vectorised function, finite and nondecreasing between 0 and 1. Its jumps are found
#'   numerically, if they lie more than 1/1024 apart.
#' @param derivative `NULL`, or a vectorised function: the derivative of `f`. Without it,
#'   differences are used.
#' @return A list of class `rocrank_phi` with the `name`, a `label` to print, any `parameter`, the
#'   functions `f` and `derivative`, and the places of its `jumps`.
#' @seealso [empirical_w()]
#' @examples
#' phi_push(3)
#' empirical_w(am ~ mpg, mtcars, phi = phi_local(0.75))
#' empirical_w(am ~ mpg, mtcars, phi = phi_custom(function(u) exp(2 * u)))
#' @name phi
NULL

new_phi <- function(name, f, derivative, parameter = NULL, jumps = numeric()) {
  label <- paste0("phi_", name, "(", if (!is.null(parameter)) signif(parameter, 7), ")")
  `class<-`(list(name = name, label = label, parameter = parameter, f = f, derivative = derivative,
                 jumps = jumps), "rocrank_phi")
}

#' @rdname phi
#' @export
phi_mww <- function() mww

mww <- new_phi("mww", function(u) u, function(u) rep(1, length(u)))

#' @rdname phi
#' @export
phi_local <- function(u0) {
  u0 <- check_number(if (!missing(u0)) u0, "u0", 0, 1)
  if (u0 == 1) abort("`u0` must be below 1, or no rank counts.")
  new_phi("local", function(u) u * (u >= u0), function(u) as.double(u >= u0), u0, u0[u0 > 0])
}

#' @rdname phi
#' @export
phi_push <- function(q) {
  q <- check_number(if (!missing(q)) q, "q", 0, open = TRUE)
  new_phi("push", function(u) u^q, function(u) q * u^(q - 1), q)
}

#' @rdname phi
#' @export
phi_normal <- function() new_phi("normal", function(u) qnorm(u), function(u) 1 / dnorm(qnorm(u)))

#' @rdname phi
#' @export
phi_savage <- function() new_phi("savage", function(u) -log1p(-u), function(u) 1 / (1 - u))

#' @rdname phi
#' @export
phi_median <- function() {
  new_phi("median", function(u) as.double(u > 0.5), function(u) rep(0, length(u)), jumps = 0.5)
}

#' @rdname phi
#' @export
phi_custom <- function(f, derivative = NULL) {
  f <- guarded_function(if (!missing(f)) f, "f")
  grid <- c(1e-9, seq_len(1023) / 1024, 1 - 1e-9)
  values <- f(grid)
  rise <- values[length(grid)] - values[1]
  if (any(diff(values) < -1e-12 * max(abs(values))) || rise <= 0) {
    abort("`f` must rise somewhere between 0 and 1, and never fall.")
  }
  slope <- guarded_function(derivative %||% central_difference(f), "derivative")
  slope(grid)
  new_phi("custom", f, slope, jumps = find_jumps(f, grid, rise))
}

guarded_function <- function(f, name) {
  if (!is.function(f)) abort("`", name, "` must be a function, not ", describe(f), ".")
  function(u) {
    value <- with_context(f(u), "`", name, "` failed")
    if (!(is.numeric(value) || is.logical(value)) || length(value) != length(u) ||
          !all(is.finite(value[u > 0 & u < 1]))) {
      abort("`", name, "` must return one finite number for each u between 0 and 1.")
    }
    as.double(value)
  }
}

central_difference <- function(f) {
  function(u) {
    step <- 1e-4 * pmin(u, 1 - u)
    (f(u + step) - f(u - step)) / (2 * step)
  }
}

# Halves each step of the grid toward its steeper side. A smooth rise fades; a jump stays.
find_jumps <- function(f, grid, rise) {
  low <- grid[-length(grid)]
  high <- grid[-1]
  for (halving in 1:40) {
    middle <- (low + high) / 2
    left <- 2 * f(middle) > f(low) + f(high)
    high[left] <- middle[left]
    low[!left] <- middle[!left]
    if (halving == 32) earlier <- f(high) - f(low)
  }
  left_over <- f(high) - f(low)
  high[left_over > 1e-9 * rise & left_over > earlier / 2]
}

check_phi <- function(phi) {
  if (identical(phi, mww)) return(phi)
  sound <- inherits(phi, "rocrank_phi") && is.list(phi) &&
    all(is.function(phi$f), is.function(phi$derivative), is.double(phi$jumps),
        is_plain_scalar(phi$name))
  if (!sound) {
    abort("`phi` must come from a call such as phi_mww(), phi_push(3) or phi_custom(f), not ",
          describe(phi), ".")
  }
  phi
}

#' @export
print.rocrank_phi <- function(x, ...) {
  cat("Score-generating function ", check_phi(x)$label, "\n", sep = "")
  invisible(x)
}
