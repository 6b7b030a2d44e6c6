skip_if_not_installed("htmltools")

test_that("every part of a page keeps text as text", {
  text <- "<b a='1'>&\""
  parts <- list(page_note(text), page_tag("p", text),
                page_table(setNames(data.frame(text), text)), page_bars(1, text, text),
                page_details(text, text), page_text(c(text, text)), page_chart(plot(1), text))
  for (part in parts) {
    page <- paste(readLines(write_page(tempfile(), "Title", part)), collapse = "")
    expect_no_match(page, "<b ", fixed = TRUE)
    expect_match(page, "&lt;b a=", fixed = TRUE)
  }
})

test_that("bars are as long as their values, and a table may be empty", {
  expect_match(format(page_bars(rbind(c(1, 4), c(2, 0)), c("a", "b"))),
               "(?s)width:25.0%.*width:50.0%.*width:100.0%", perl = TRUE)
  expect_no_match(format(page_table(data.frame(a = character()))), "<td")
})

test_that("a chart is part of the page, and leaves the open device alone", {
  pdf(NULL)
  on.exit(dev.off())
  open <- dev.cur()
  expect_match(format(page_chart(plot(1), "One point")), "src=\"data:image/png;base64,")
  expect_identical(dev.cur(), open)
})
