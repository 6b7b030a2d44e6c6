test_that("a write that fails half way leaves the old file, and nothing else", {
  dir.create(folder <- tempfile())
  writeLines("old", path <- file.path(folder, "out"))
  for (fault in c(stop, warning)) {
    expect_refusal(write_whole(path, function(draft) {
      writeLines("new", draft)
      fault("the disk is full")
    }), "Cannot write .* the disk is full")
  }
  expect_identical(readLines(path), "old")
  expect_identical(list.files(folder, all.files = TRUE, no.. = TRUE), "out")
})

test_that("a replaced file keeps its permissions and its links", {
  skip_on_os("windows")
  Sys.chmod(path <- text_file("old"), "600")
  file.symlink(path, link <- tempfile())
  write_whole(link, function(draft) writeLines("new", draft))
  expect_identical(readLines(path), "new")
  expect_identical(format(file.mode(path)), "600")
})

test_that("what cannot be replaced is refused", {
  expect_refusal(output_target(tempdir()), "not the name of a file")
  expect_refusal(output_target(file.path(tempfile(), "out")), "no folder")
  expect_refusal(output_target("/dev/no-such-device"), "device")
})
