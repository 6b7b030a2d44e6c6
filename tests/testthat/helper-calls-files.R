binding_calls_files <- function(table) {
  list(list("write_process_output", bytes = raw()),
       list("paste_lines", left = charToRaw("a\r\nb"), right = charToRaw("1\n2\n"), ",", 2))
}
