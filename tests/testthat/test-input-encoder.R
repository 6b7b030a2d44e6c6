training <- data.frame(y = c(0, 1, 0, 1), size = c(1, NA, 3, 8), town = c("b", "a", NA, "b"),
                       grade = ordered(c("lo", "hi", "hi", "lo"), c("lo", "hi")), day = .Date(1:4))

test_that("predictors become numbers or codes, and rows with missing ones stay", {
  expect_identical(
    predictor_input(y ~ ., training)$x,
    list(size = training$size, town = c(2L, 1L, NA, 2L), grade = c(1, 2, 2, 1), day = c(1, 2, 3, 4))
  )
})

test_that("new rows are matched by name and by level", {
  encoder <- predictor_input(training[-1], training$y)$encoder
  new <- data.frame(day = .Date(9), grade = c("hi", "mid"), town = factor(c("z", "b")), size = NA)
  expect_identical(encode(encoder, new),
                   list(size = c(NA_real_, NA), town = c(0L, 2L), grade = c(2, NA), day = c(9, 9)))
  expect_refusal(encode(encoder, new[-1]), "lacks the column `day`")
  expect_refusal(encode(encoder, transform(new, size = "1")),
                 "`size` has categories, but had numbers")
})

test_that("a stored term needs neither its environment nor its training rows", {
  training$size[2] <- 2
  input <- local({
    limit <- 2.5
    predictor_input(y ~ I(size > limit) + poly(size, 2) + scale(size), training)
  })
  expect_identical(input$encoder$variables, "size")
  expect_equal(encode(input$encoder, training[3, ]), lapply(input$x, `[`, 3))
  size <- 1
  expect_refusal(encode(input$encoder, training["day"]), "lacks the column `size`")
})

test_that("a term that would mean something else on new rows is refused", {
  expect_refusal(predictor_input(y ~ I(day > mean(day)), training), "depends on the other rows")
  expect_refusal(predictor_input(y ~ rank(day), training), "depends on the other rows")
})

test_that("text in any encoding, or in none that is valid, matches its own level", {
  town <- c("\u00e9", iconv("\u00e9", "UTF-8", "latin1"), rawToChar(as.raw(c(97, 233))), "b")
  for (column in list(town, factor(town, unique(town)))) {
    codes <- predictor_input(data.frame(column), c(0, 1, 0, 1))$x$column
    expect_identical(match(codes, codes), c(1L, 1L, 3L, 4L))
    expect_true(all(codes > 0))
  }
})

test_that("numbers stand for categories that look like them, and for no others", {
  encoder <- predictor_input(data.frame(code = factor(c(1e5, 7))), 0:1)$encoder
  expect_identical(encode(encoder, list(code = c(1e5, 8)))$code, c(2L, 0L))
  encoder <- predictor_input(training["town"], training$y)$encoder
  expect_refusal(encode(encoder, list(town = 1:2)), "has numbers, but had the categories")
})
