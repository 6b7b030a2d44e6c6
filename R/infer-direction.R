# One message for the scores of `tallies` whose AUC is under one half beyond doubt. It is for
# results that are of no use when the score runs the wrong way. The direction is never guessed.
hint_direction <- function(tallies, names = base::names(tallies), remedy = NULL) {
  reversed <- vapply(tallies, function(tally) {
    isTRUE(tally_auc(tally) < 0.5 && tally_auc_interval(tally)[["high"]] < 0.5)
  }, NA)
  if (!any(reversed)) return(invisible())
  other <- setdiff(c("higher", "lower"), tallies[reversed][[1]]$direction)[1]
  areas <- sprintf("%s (%.2f)", backticked(names[reversed]),
                   vapply(tallies[reversed], tally_auc, 0))
  message("The AUC is clearly under 0.5 for ", listed(areas), ". ", remedy %||%
            paste0("If ", other, " scores mean positive, set `direction = \"", other, "\"`."))
}
