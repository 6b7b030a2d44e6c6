test_that("every part of a page keeps text as text", {
  text <- "<b a='1'>&\""
  axis <- list(ticks = 1:2, labels = c(text, text), title = text)
  parts <- list(html_note(text), html_key(text), html_figure(text, NULL, text),
                html_table(setNames(data.frame(text), text)), html_bars(1, text, text),
                html_lines(list(list(x = 1:2, y = 1:2)), axis, axis, text),
                html_page(text, NULL, text))
  for (part in lapply(parts, paste, collapse = "")) {
    expect_no_match(part, "<b ", fixed = TRUE)
    expect_match(part, "&lt;b a=&#39;1&#39;&gt;&amp;&quot;", fixed = TRUE)
  }
})

test_that("bars are as long as their values, and a missing value breaks a line", {
  expect_match(html_bars(rbind(c(1, 4), c(2, 0)), c("a", "b"))[2], "width:25.0%.*width:50.0%")
  chart <- html_lines(list(list(x = 1:5, y = c(1, 2, NA, 2, 1), dots = TRUE)), list(ticks = 1:5),
                      list(ticks = 1:2), "")
  expect_identical(c(sum(startsWith(chart, "<polyline")), sum(startsWith(chart, "<circle"))),
                   c(2L, 4L))
})
