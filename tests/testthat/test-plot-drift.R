marked_report <- function() {
  set.seed(1)
  table <- function(share) {
    setNames(data.frame(ifelse(runif(80) < share, "<script>a&b</script>", "\u00e9'\""), rnorm(80)),
             c("<b>kind</b>", "x"))
  }
  drift_report(table(0.1), cbind(table(0.9), "<img src=x>" = 1), B = 99)
}

test_that("the page is one file, in which names and values stay text", {
  skip_if_not_installed("htmltools")
  path <- write_drift_report(marked_report(), tempfile(fileext = ".html"), title = "<i>Night</i>")
  page <- paste(readLines(path, encoding = "UTF-8"), collapse = "\n")
  expect_no_match(page, "<(script|b|i|link)[ >]|<img src=x|https?:|url\\(")
  for (text in c("&lt;b&gt;kind&lt;/b&gt;", "&lt;script&gt;a&amp;b", "&lt;img src=x&gt;",
                 "\u00e9'\"", "; a change of schema in", "data:image/png")) {
    expect_match(page, text, fixed = TRUE)
  }
})

test_that("a report with nothing to test still has a page", {
  skip_if_not_installed("htmltools")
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

test_that("rounded values fill their bins evenly", {
  for (values in list(5:21 / 10, 1:75, 3 + 5 * 1:40, 1:130 / 100)) {
    values <- rep(values, 200)
    shares <- column_picture(values, seq_along(values) <= length(values) / 2)$shares[1, ]
    expect_length(unique(shares[-c(1, length(shares))]), 1)
  }
})

test_that("long labels are kept whole, or cut with dots", {
  labels <- c(paste("Department of", c("Anatomy", "Botany", "Chemistry")), strrep("z", 200))
  shown <- picture_chart(column_picture(rep(labels, 10), 1:40 <= 20))$ticks$left$labels
  expect_identical(shown[2:3], labels[2:3])
  expect_match(shown[4], "^z+\\.\\.\\.z+$")
})
