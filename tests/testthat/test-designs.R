for (methods in methods_by_area()) {
  for (method in methods) {
    for (design in method$quick) {
      test_that(paste0(method$name, " is sound on the design: ", design), {
        skip_on_cran()
        cell <- study_cell(method, design, if (method$kind == "held_out") 20 else 200)
        expect(as_pinned(cell), format_cells(cell))
      })
    }
  }
}
