binding_calls_files <- function(table) list(list("write_process_output", bytes = raw()))
