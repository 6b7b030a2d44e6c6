# Columns that go together differently, as when one was shuffled. A link is a pair of columns, and
# its evidence is the contrast of the product of two of their axes.

# The pairs of axes that the product source holds, with their p-values. A pair's Bayes factor is set
# against the sum over all pairs in each permutation, which allows for the search.
axis_pairs <- function(plan, k, weighed) {
  source <- plan$sources[[k]]
  runs <- matrix(source$plan, 3)
  lane <- rep(0:7, ncol(runs))
  z <- do.call(pmax.int, lapply(weighed, function(found) abs(c(observed_contrasts(found, k)))))
  varying <- rep(colSums(matrix(z > 0, panel_lanes)), each = panel_lanes)
  strength <- max(source$terms$strength)
  own <- z^2 * strength / (2 + 2 * strength) - log(1 + strength) / 2 - log(pmax.int(varying, 1))
  permuted <- seq_len(nrow(weighed[[1]]$columns))[-1]
  sums <- Reduce(`+`, lapply(weighed, function(found) exp(found$rankers[permuted, "one product"])))
  # C slows the exponential past 40, and has it to three digits.
  beaten <- findInterval(exp(pmin.int(own, 30)) * 0.999, sort(sums), left.open = TRUE)
  pairs <- list(a = rep(runs[1, ], each = 8) + 1L, b = rep(runs[2, ], each = 8) + lane + 1L, z = z,
                p = (1 + length(sums) - beaten) / (1 + length(sums)))
  take(pairs, lane < rep(runs[3, ], each = 8))
}

# Each pair's correlation in the sample where it stands out most, and in the rest.
pair_correlations <- function(pairs, space, group) {
  points <- space_points(space)
  mapply(function(a, b) {
    among <- function(rows) suppressWarnings(cor(points[rows, a], points[rows, b]))
    r <- vapply(if (max(group) == 2) 1 else unique(group), function(g) {
      c(among(group == g), among(group != g), sum(group == g))
    }, numeric(3))
    r[is.na(r)] <- 0
    r[1:2, which.max(abs(r[1, ] - r[2, ]) * sqrt(r[3, ]))]
  }, pairs$a, pairs$b)
}

# Blames as few columns as account for all links. Where two columns share a link and have no other,
# nothing says which of them changed, and both are blamed.
blamed_links <- function(links) {
  blamed <- links[0, ]
  while (nrow(links) > 0) {
    ends <- c(links$column, links$partner)
    strength <- rowsum(rep(links$z^2, 2), ends)[as.character(ends), ]
    column <- ends[which.max(strength)]
    own <- links[links$column == column | links$partner == column, ]
    own[c("column", "partner")] <- list(column, own$column + own$partner - column)
    if (nrow(own) == 1 && sum(ends == own$partner) == 1) {
      own <- rbind(own, replace(own, c("column", "partner"), own[c("partner", "column")]))
    }
    blamed <- rbind(blamed, own)
    links <- links[links$column != column & links$partner != column, ]
  }
  blamed
}

# A data frame of the links that differ at level `alpha`, with the columns as numbers. A column
# that `differs` by itself moves its products too, so its links say nothing.
link_table <- function(pool, plan, weighed, differs, alpha) {
  links <- list2DF(list(column = integer(), partner = integer(), z = double(), first = double(),
                        second = double(), p.adjusted = double()))
  k <- Position(function(source) source$kind == "product", plan$sources)
  if (alpha == 0 || is.na(k) || !is.null(pool$weights) || !is.null(pool$embedding)) return(links)
  pairs <- axis_pairs(plan, k, weighed)
  column <- plan$views$maps$column
  pairs <- take(pairs, pairs$p <= alpha & column[pairs$a] != column[pairs$b] &
                  !differs[column[pairs$a]] & !differs[column[pairs$b]])
  if (length(pairs$z) == 0) return(links)
  r <- pair_correlations(pairs, plan$views$scores, pool$group[plan$rows %||% TRUE])
  links <- list2DF(list(column = pmin(column[pairs$a], column[pairs$b]),
                        partner = pmax(column[pairs$a], column[pairs$b]), z = pairs$z,
                        first = r[1, ], second = r[2, ], p.adjusted = pairs$p))
  links <- links[order(-links$z), ]
  blamed_links(links[!duplicated(links[1:2]), ])
}
