# Paths that users name, and the one way in which a file is written.

check_input_file <- function(path) {
  if (!file.exists(path)) abort("There is no file ", quoted(path), ". Check the path.")
  if (dir.exists(path)) abort(quoted(path), " is a folder. Name a file in it.")
  if (file.access(path, 4) != 0) abort("Cannot read ", quoted(path), ". Check its permissions.")
  path
}

# Where writing to `path` ends up: a link is followed, so that it stays a link.
output_target <- function(path) {
  if (!nzchar(path) || dir.exists(path) || endsWith(path, "/")) {
    abort(quoted(path), " is not the name of a file. Name a file to write.")
  }
  target <- normalizePath(path, mustWork = FALSE)
  if (any(grepl("^/(proc|dev)/(?!shm/)", c(path, target), perl = TRUE))) {
    abort(quoted(path), " is a device, which cannot be replaced. Name a file to write.")
  }
  if (!dir.exists(dirname(target))) {
    abort("There is no folder ", quoted(dirname(path)), " to write in. Make it first.")
  }
  if (any(file.access(c(dirname(target), target[file.exists(target)]), 2) != 0)) {
    abort("Cannot write ", quoted(path), ". Check its permissions, and those of its folder.")
  }
  target
}

# `write(draft)` fills a new file, which then takes the old one's place in one step. A full disk, an
# interrupt or a signal leaves the old file, and no draft.
write_whole <- function(path, write) {
  target <- output_target(path)
  draft <- tempfile(".rocrank-", dirname(target))
  on.exit({
    unlink(draft)
    .Call(C_watch_draft, list())
  })
  .Call(C_watch_draft, list(path = draft))
  umask <- Sys.umask("077")
  on.exit(Sys.umask(umask), add = TRUE)
  strictly(write(draft), "Cannot write ", quoted(path))
  check_written(.Call(C_seal_draft, list(path = draft)), quoted(path))
  mode <- if (file.exists(target)) file.mode(target) else as.octmode("666") & !umask
  Sys.chmod(draft, mode & allowed_mode(draft), use_umask = FALSE)
  strictly(file.rename(draft, target), "Cannot replace ", quoted(path))
  invisible(path)
}

# The command line names its inputs in an option. Whoever cannot read them all gets no access to
# what is made from them. A pipe, whose size is 0, sets no limit.
allowed_mode <- function(draft) {
  inputs <- file.info(as.character(getOption("rocrank.inputs")))
  inputs <- inputs[which(inputs$size > 0), ]
  reads <- function(bit) bitwAnd(inputs$mode, bit) > 0
  group <- ifelse(inputs$gid %in% file.info(draft)$gid, reads(32L), reads(32L) & reads(4L))
  as.octmode(paste0("7", if (all(group)) "7" else "0", if (all(reads(4L) & group)) "7" else "0"))
}

# Scratch files last until the outermost with_scratch() ends. Forked processes share tempdir().
scratch_folder <- function() file.path(tempdir(), paste0("rocrank-", Sys.getpid()))

with_scratch <- function(code) {
  if (dir.create(scratch_folder(), showWarnings = FALSE)) {
    on.exit(unlink(scratch_folder(), recursive = TRUE))
  }
  code
}

scratch_file <- function(write) write_whole(tempfile(tmpdir = scratch_folder()), write)

check_written <- function(fault, name) {
  if (!is.null(fault)) abort("Cannot write ", name, ": ", fault, ".", class = "rocrank_file")
}

# R's console hides a failed write, so a batch job's output goes round it.
write_output <- function(bytes) {
  if (!interactive() && sink.number() == 0) return(write_process_output(bytes))
  writeLines(rawToChar(bytes), sep = "", useBytes = TRUE)
}

write_process_output <- function(bytes) {
  flush(stdout())
  check_written(.Call(C_write_output, list(bytes = bytes)), "to standard output")
}

file_bytes <- function(path) readBin(path, "raw", file.size(path))

# Two files' bytes side by side, or NULL unless each has so many `lines`.
paste_lines <- function(left, right, sep, lines) {
  .Call(C_paste_lines, list(left = left, right = right, sep = charToRaw(sep), lines = lines))
}

each_block <- function(connection, use) {
  on.exit(close(connection))
  while (length(bytes <- readBin(connection, "raw", 2^22)) > 0) use(bytes)
}

# As with_context(), and a warning is an error too: readers and writers only warn of lost data.
# The code runs to its end first, since some of them cannot be left half way.
strictly <- function(code, ...) {
  first <- NULL
  fail <- function(problem) {
    abort(..., ": ", conditionMessage(first %||% problem), class = "rocrank_file")
  }
  value <- withCallingHandlers(
    code,
    warning = function(problem) {
      first <<- first %||% problem
      invokeRestart("muffleWarning")
    },
    error = function(problem) if (!inherits(problem, "rocrank_error")) fail(problem)
  )
  if (is.null(first)) value else fail(first)
}

# The same bytes in any locale.
write_utf8 <- function(lines, where) writeLines(as_utf8(lines), where, useBytes = TRUE)

# Evaluates `code` while no other process does so for `path`. The system frees the lock when its
# process ends, in whatever way. Its empty file stays, since removing it would let two runs in.
with_lock <- function(path, code) {
  need_package("filelock", "Keeping a state")
  target <- output_target(path)
  name <- file.path(dirname(target), paste0(".", basename(target), ".lock"))
  # filelock would make a file that only its owner can lock.
  if (!file.exists(name)) strictly(file.create(name), "Cannot lock ", quoted(path))
  lock <- strictly(filelock::lock(name), "Cannot lock ", quoted(path))
  on.exit(filelock::unlock(lock))
  code
}
