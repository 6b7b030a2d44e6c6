marked_report <- function() {
  set.seed(1)
  table <- function(share) {
    setNames(data.frame(ifelse(runif(80) < share, "<script>a&b</script>", "\u00e9'\""), rnorm(80)),
             c("<b>kind</b>", "x"))
  }
  drift_report(table(0.1), cbind(table(0.9), "<img src=x>" = 1), B = 99)
}

test_that("the page is one file, in which names and values stay text", {
  path <- write_drift_report(marked_report(), tempfile(fileext = ".html"), title = "<i>Night</i>")
  page <- paste(readLines(path, encoding = "UTF-8"), collapse = "\n")
  expect_no_match(page, "<(script|img|b|i|link)[ >]|https?:|url\\(")
  for (text in c("&lt;b&gt;kind&lt;/b&gt;", "&lt;script&gt;a&amp;b", "&lt;img src=x&gt;",
                 "\u00e9&#39;&quot;", "Alarm: drift, and a change of schema",
                 "<polyline class='curve'")) {
    expect_match(page, text, fixed = TRUE)
  }
})

test_that("a report with nothing to test still has a page", {
  path <- write_drift_report(drift_report(cars[1], cars[2]), tempfile())
  expect_match(readLines(path), "No column can be compared", all = FALSE)
  expect_refusal(write_drift_report(cars, tempfile()), "`report`")
  expect_refusal(write_drift_report(marked_report()), "`file`")
})

test_that("plot() draws the columns asked for, and restores par()", {
  report <- marked_report()
  pdf(NULL)
  on.exit(dev.off())
  before <- par(c("mfrow", "mar", "cex", "oma"))
  expect_identical(plot(report), report)
  expect_identical(plot(report, columns = "x"), report)
  expect_identical(par(names(before)), before)
  expect_refusal(plot(report, columns = "z"), "`z`")
  expect_refusal(plot(drift_report(cars[1], cars[2])), "nothing to plot")
})
