# The targets that need tools first install those that are missing. `make SETUP=true ...` installs nothing.
SETUP ?= scripts/setup.sh
# Debian's own Python is the one that sees Debian's python3-* packages.
PYTHON ?= /usr/bin/python3
# The folder of programs that the demo and the end-to-end tests run. If you name one, nothing is built.
APPSET_BIN ?= build/bin
PROGRAMS := $(if $(filter build/bin,$(APPSET_BIN)),build)
# The end-to-end tests mostly wait, so several run at once, each against its own API server.
E2E_WORKERS ?= 3
# What `make dist` packs for.
NATIVE = $(shell dpkg --print-architecture 2>/dev/null)
ARCHITECTURES ?= $(sort $(NATIVE) arm64)
# How long `make fuzz` runs each fuzzer, and which of tests/fuzz it runs.
FUZZ_SECONDS ?= 60
FUZZERS ?= document template review kubeconfig glob

# The suites of tests/conformance that pass in full, and those whose data belongs to others and is not kept here.
PLUGIN_SUITES := objects render rules paths reports versions verdicts changes tree rollout doctor churn
WEBHOOK_SUITES := objects-admission rules-admission valid
OTHERS_SUITES := corpus corpus-verdicts health
OTHERS_DATA ?= ../shared
TSAN_TESTS := faults live_world deletion cert server

export APPSET_BIN
export PATH := $(CURDIR)/build/tools/bin:$(PATH)
export CMAKE_BUILD_PARALLEL_LEVEL ?= $(shell nproc 2>/dev/null || sysctl -n hw.ncpu)
export CTEST_PARALLEL_LEVEL ?= $(CMAKE_BUILD_PARALLEL_LEVEL)

.PHONY: build build-arm64 demo test unit fuzz e2e tsan packages conform conform-arm64 check-macos dist dist-test \
  bench docs lint format setup clean
.NOTPARALLEL:

build:
	@$(SETUP) build
	cmake --preset release
	cmake --build --preset release

build-arm64:
	@$(SETUP) build arm64
	cmake --preset arm64
	cmake --build --preset arm64

demo: $(PROGRAMS)
	@$(SETUP) cluster demo
	@PYTHONPATH=scripts $(PYTHON) -m demo

test: unit e2e packages conform

unit:
	@$(SETUP) build unit
	cmake --preset sanitize
	cmake --build --preset sanitize --target unit_tests
	ctest --preset sanitize --no-tests=error
	@awk -f scripts/count-cases.awk build/sanitize/Testing/Temporary/LastTest.log

fuzz:
	@$(SETUP) build unit
	cmake --preset sanitize
	cmake --build --preset sanitize --target $(FUZZERS:%=%_fuzzer)
	for name in $(FUZZERS); do \
	  CORPUS=build/fuzz/$$name tests/fuzz/run.sh build/sanitize/bin/$${name}_fuzzer -max_total_time=$(FUZZ_SECONDS) || exit; \
	done

e2e: $(PROGRAMS)
	@$(SETUP) cluster e2e
	$(PYTHON) -m pytest --numprocesses $(E2E_WORKERS) --dist loadfile $(PYTEST_FLAGS)

dist: build $(addprefix build-,$(filter-out $(NATIVE),$(ARCHITECTURES)))
	@$(SETUP) dist images
	packaging/dist.sh $(ARCHITECTURES)
	packaging/ci-image.sh $(ARCHITECTURES)
	packaging/index.sh

# The part of `dist` and `dist-test` that is quick enough for every change.
packages: build
	@$(SETUP) dist cluster e2e
	packaging/dist.sh $(NATIVE)
	packaging/index.sh
	$(PYTHON) -m pytest tests/dist -m "not slow" $(PYTEST_FLAGS)

dist-test: dist
	@$(SETUP) cluster e2e krew qemu
	$(PYTHON) -m pytest tests/dist $(PYTEST_FLAGS)

# The tests in which the webhook's threads meet. A report fails it even if it came from a process that was killed.
tsan: build
	@$(SETUP) unit cluster e2e
	cmake --preset tsan
	cmake --build --preset tsan
	ln -sf ../../bin/kubectl-appset build/tsan/bin/
	rm -f build/tsan/report.*
	APPSET_BIN=build/tsan/bin APPSET_SANITIZED=1 APPSET_FAULTS=build/tsan/faults.json \
	  TSAN_OPTIONS="log_path=$(CURDIR)/build/tsan/report suppressions=$(CURDIR)/tests/races.supp external_symbolizer_path=/usr/bin/addr2line" \
	  $(PYTHON) -m pytest $(wildcard $(TSAN_TESTS:%=tests/e2e/test_%*.py)) $(PYTEST_FLAGS); \
	  status=$$?; if cat build/tsan/report.* 2>/dev/null; then exit 1; fi; exit $$status

conform: $(PROGRAMS)
	@$(SETUP) cluster e2e
	$(PYTHON) tests/conformance/conform.py --verbose --bin $(APPSET_BIN) $(PLUGIN_SUITES) $(WEBHOOK_SUITES)
	$(PYTHON) tests/conformance/commits.py --verbose --bin $(APPSET_BIN)
	$(PYTHON) tests/conformance/manifests.py --verbose --bin $(APPSET_BIN)
ifeq ($(wildcard $(OTHERS_DATA)/corpus),)
	@echo "SKIPPED: $(OTHERS_SUITES) need the public data in $(OTHERS_DATA)"
else
	$(PYTHON) tests/conformance/conform.py --verbose --bin $(APPSET_BIN) --data $(OTHERS_DATA) $(OTHERS_SUITES)
endif

conform-arm64: build-arm64
	@$(SETUP) qemu
	mkdir -p build/arm64/emulated
	for name in appset-guard kubectl-appset; do ln -sfr scripts/under-qemu.sh build/arm64/emulated/$$name; done
	$(MAKE) conform APPSET_BIN=build/arm64/emulated

# What Linux can prove of the plugin for macOS.
check-macos:
	@$(SETUP) build cluster e2e libcxx zig
	cmake --preset libcxx
	cmake --build --preset libcxx
	ctest --preset libcxx --no-tests=error
	$(MAKE) conform APPSET_BIN=build/libcxx/bin WEBHOOK_SUITES=
	scripts/compile-for-macos.sh

# BENCH_FLAGS=--help lists the rows and the options.
bench: $(PROGRAMS)
	@$(SETUP) cluster bench
	$(if $(PROGRAMS),cmake --build --preset release --target bench_programs)
	go -C tests/bench/go vet -tags bench ./...
	go -C tests/bench/go build -tags bench -o $(CURDIR)/build/tools/bench/ ./... tool
	@PYTHONPATH=scripts:tests/bench $(PYTHON) -m harness $(BENCH_FLAGS)

# The two pages that the programs write.
docs: $(PROGRAMS)
	$(APPSET_BIN)/kubectl-appset rules -o markdown > docs/reference/rules.md
	$(PYTHON) scripts/command_reference.py $(APPSET_BIN) > docs/reference/commands.md

lint:
	@$(SETUP) build unit lint
	scripts/lint.sh

format:
	@$(SETUP) lint
	scripts/lint.sh format

setup:
	@$(SETUP)

# Keeps build/tools, which took downloads to fill.
clean:
	if [ -d build ]; then find build -mindepth 1 -maxdepth 1 ! -name tools -exec rm -rf {} +; fi
