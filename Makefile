# Everything that these targets make goes under .build/.
LIBRARY := $(CURDIR)/.build/library
export R_LIBS := $(LIBRARY)$(if $(R_LIBS),:$(R_LIBS))
export ROCRANK_SHARED ?= $(abspath ../shared)

.PHONY: install demo test generate lint check sanitize arm bench clean

install:
	@mkdir -p "$(LIBRARY)"
	R CMD INSTALL --library="$(LIBRARY)" $(INSTALL_FLAGS) .

demo: install
	Rscript tools/demo.R .build/demo-roc.pdf

# FILTER=auc runs the test files whose names match.
test: install
	Rscript tools/install-packages.R testthat bit64 data.table DBI filelock htmltools jsonlite
	Rscript tools/test.R $(if $(FILTER),'$(FILTER)')

generate:
	Rscript tools/generate.R

lint:
	Rscript tools/lint.R
	Rscript tools/check-layers.R
	tools/check-c

check:
	tools/check-package

sanitize:
	tools/sanitize

arm: install
	tools/test-arm

# BENCH=auc runs bench/speed-auc.R alone. The rivals come from conda-forge.
BENCH ?= $(filter-out db,$(patsubst bench/speed-%.R,%,$(wildcard bench/speed-*.R)))
bench:
	for name in $(BENCH); do tools/in-conda rivals Rscript bench/speed-$$name.R || exit 1; done

clean:
	rm -rf .build src/*.o src/*.so src/core/*/*.o
