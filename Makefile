# Everything that these targets make goes under .build/.
LIBRARY := $(CURDIR)/.build/library
export R_LIBS := $(LIBRARY)$(if $(R_LIBS),:$(R_LIBS))
export ROCRANK_SHARED ?= $(abspath ../shared)

.PHONY: install test generate

install:
	@mkdir -p $(LIBRARY)
	R CMD INSTALL --library=$(LIBRARY) $(INSTALL_FLAGS) .

# FILTER=auc runs the test files whose names match.
test: install
	Rscript tools/test.R $(FILTER)

generate:
	Rscript tools/generate.R
