# `make test` needs Rust, Python 3.10 or later, Node 20 or later and a C compiler, and sets up the rest in this folder.

PYTHON ?= python3
CARGO_TARGET_DIR ?= $(CURDIR)/target
PROFILE = dev
export CARGO_TARGET_DIR
export PYO3_BUILD_EXTENSION_MODULE = 1
export PYTHONPATH = $(CURDIR)/bindings-python/python

BUILT = $(CARGO_TARGET_DIR)/$(PROFILE:dev=debug)
SHARED = $(if $(filter Darwin,$(shell uname)),dylib,so)
NODE_PLATFORM = $(shell node -p 'process.platform + "-" + process.arch')
VENV = $(CURDIR)/.venv/bin
PYTHON_TOOLS = .venv/ready
NODE_TOOLS = node_modules/.package-lock.json
KENDEX_DIST_TOOLS ?= $(CARGO_TARGET_DIR)/dist-tools
DIST_VENV = $(KENDEX_DIST_TOOLS)/venv
export KENDEX_DIST_TOOLS

.PHONY: test test-rust test-python test-node test-c test-parity test-shipping test-manual test-packages conformance lint bench fuzz
.PHONY: test-windows lint-windows test-compat generate bindings c-library examples
.PHONY: dist test-dist
.NOTPARALLEL:

test: test-rust test-python test-node test-c test-parity test-shipping test-manual

test-rust:
	cargo test --package kendex-copilot
	cargo test --package xtask

test-python: bindings $(PYTHON_TOOLS)
	$(VENV)/pytest $(or $(ARGS),bindings-python/tests)

test-node: bindings $(NODE_TOOLS)
	npx tsc
	node --test --test-reporter=dot $(or $(ARGS),bindings-node/tests/*.test.js)

test-c: c-library $(PYTHON_TOOLS)
	$(VENV)/pytest tests/languages/test_c.py

# The same trees through all four languages, and what `inspect` shows people.
test-parity: bindings c-library examples $(PYTHON_TOOLS)
	$(VENV)/pytest tests/languages/test_parity.py tests/languages/test_inspect.py tests/languages/test_command.py \
		tests/languages/test_fixes.py tests/languages/test_examples.py tests/languages/test_integrations.py

# Installs generated folders in every scope, and starts their commands. See docs/reference/shipping.md.
test-shipping: bindings $(PYTHON_TOOLS)
	$(VENV)/pytest tests/shipping $(ARGS)

# The samples of the last release's manual still run, and the files that each release stored still open.
test-compat: bindings c-library examples $(PYTHON_TOOLS) $(NODE_TOOLS)
	$(VENV)/pytest tests/compat $(ARGS)
	cargo test --package kendex-copilot --test suite -- stored

# Runs the samples of the README and of docs/. See tests/manual/README.md.
test-manual: bindings c-library examples $(PYTHON_TOOLS) $(NODE_TOOLS)
	$(VENV)/pytest tests/manual $(ARGS)

# Installs the last commit in every way that the docs name, outside the checkout. It needs the registries.
# Its seven builds share one cache and skip optimization, since only the packaging is under test.
test-packages: export CARGO_TARGET_DIR := $(CARGO_TARGET_DIR)/packages
test-packages: export CARGO_PROFILE_RELEASE_OPT_LEVEL = 0
test-packages: export CARGO_PROFILE_RELEASE_LTO = off
test-packages: $(PYTHON_TOOLS) $(NODE_TOOLS)
	$(VENV)/pytest --verbose tests/languages/test_packages.py

# Builds for Windows, and runs the tests and the CLI's Windows build under Wine. See docs/contributing/README.md.
test-windows: $(PYTHON_TOOLS) $(NODE_TOOLS)
	npx tsc
	cd tests && $(VENV)/python -m windows test $(ARGS)

lint-windows:
	cd tests && $(PYTHON) -m windows lint

# Prebuilt packages in dist/, for every platform or for those that DIST names. See docs/contributing/packages.md.
dist: PROFILE = dist
dist: $(DIST_VENV)/ready
	PYTHONPATH=tests $(DIST_VENV)/bin/python -m release --profile $(PROFILE) $(DIST)

# Installs what `make dist` left, with no Rust on PATH: natively, under qemu and under Wine.
test-dist: $(DIST_VENV)/ready $(NODE_TOOLS)
	PYTHONPATH= $(DIST_VENV)/bin/python -m pytest --verbose tests/prebuilt $(ARGS)

# Asks the real CLI again. See docs/contributing/conformance.md for what it needs.
conformance: bindings examples $(PYTHON_TOOLS) $(NODE_TOOLS)
	npx tsc
	cd tests && $(VENV)/python -m probe recheck
	$(VENV)/pytest tests/live

lint: $(PYTHON_TOOLS) $(NODE_TOOLS)
	cargo fmt --all --check
	rustfmt --check --edition 2024 kendex-copilot/src/lint/rules/*.rs
	cargo clippy --workspace --all-targets --all-features -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc --package kendex-copilot --no-deps --all-features
	$(VENV)/ruff check
	$(VENV)/ruff format --check
	$(VENV)/mypy
	npx tsc --noEmit
	npx eslint

# With `TREE=DIR`, the benchmarks that resolve a tree take that one in place of a generated one, and those of the
# editor's calls, of an install through Python and of `check` run too. `OTHER=PROGRAM` names a linter to run beside `check`, and `CCUSAGE=PROGRAM`
# that reader of logs.
bench: $(NODE_TOOLS)
	$(MAKE) bindings PROFILE=dist
	cargo build --profile dist --package kendex-copilot-cli
	npx tsc
	$(PYTHON) benches/operations/growth.py
	$(PYTHON) benches/operations/processes.py $(CARGO_TARGET_DIR)/dist/kendex-copilot $(CCUSAGE)
	cargo bench --package kendex-copilot --bench '*' -- $(abspath $(TREE))
ifdef TREE
	$(PYTHON) benches/interactive.py $(TREE)
	node benches/interactive.js $(TREE)
	$(PYTHON) benches/install.py $(TREE)
	$(PYTHON) benches/check.py $(TREE) $(CARGO_TARGET_DIR)/dist/kendex-copilot $(OTHER)
endif

# Runs each of FUZZ_TARGETS for FUZZ_SECONDS, and stops at the first fault. It needs a C++ compiler.
FUZZ_TARGETS = frontmatter json tree payload words stream edit declarations
FUZZ_SECONDS = 60
FUZZ_FOLDER = $(CARGO_TARGET_DIR)/fuzzing
HOST = $(shell rustc --print host-tuple)
COVERAGE = level=3 inline-8bit-counters pc-table trace-compares
fuzz:
	RUSTFLAGS="-Cpasses=sancov-module $(COVERAGE:%=-Cllvm-args=-sanitizer-coverage-%)" \
		cargo build --profile fuzz --package fuzz --features libfuzzer-sys/link_libfuzzer --target $(HOST)
	PYTHONPATH=tests $(PYTHON) fuzz/seeds.py $(FUZZ_FOLDER)
	for target in $(FUZZ_TARGETS); do \
		FUZZ_TARGET=$$target $(CARGO_TARGET_DIR)/$(HOST)/fuzz/fuzz $(FUZZ_FOLDER)/$$target -max_len=8192 -timeout=5 \
			-rss_limit_mb=1024 -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$(FUZZ_FOLDER)/$$target- || exit 1; \
	done

# Rewrites the Python and TypeScript sources, and the C header.
generate:
	cargo run --quiet --package xtask

# Builds both native modules into their packages, from one build of the core.
bindings:
	cargo build --profile $(PROFILE) --package kendex-copilot-python --package kendex-copilot-node
	install $(BUILT)/libkendex_copilot_python.$(SHARED) bindings-python/python/kendex_copilot/_native.abi3.so
	install $(BUILT)/libkendex_copilot_node.$(SHARED) bindings-node/kendex-copilot.$(NODE_PLATFORM).node

c-library:
	cargo rustc --profile $(PROFILE) --package kendex-copilot --lib --features capi --crate-type cdylib,staticlib

examples:
	cargo build --profile $(PROFILE) --package examples --examples

$(PYTHON_TOOLS): bindings-python/requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(VENV)/pip install --quiet --requirement $<
	touch $@

$(DIST_VENV)/ready: release/requirements.txt
	$(PYTHON) -m venv $(DIST_VENV)
	$(DIST_VENV)/bin/pip install --quiet --requirement $<
	touch $@

$(NODE_TOOLS): package-lock.json
	npm ci --ignore-scripts
