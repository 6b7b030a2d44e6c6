# Installs from CRAN, into the first library, those of the named packages that are absent.

absent <- function(packages) Filter(function(name) system.file(package = name) == "", packages)

wanted <- absent(commandArgs(TRUE))
if (length(wanted) > 0) {
  if ("@CRAN@" %in% getOption("repos")) chooseCRANmirror(ind = 1, local.only = TRUE)
  install.packages(wanted, Ncpus = 2)
}
if (length(absent(wanted)) > 0) stop("Could not install ", toString(absent(wanted)))
