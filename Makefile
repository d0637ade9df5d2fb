# `make test` needs Rust, Python 3.10 or later, Node 20 or later and a C compiler, and sets up the rest in this folder.

PYTHON ?= python3
CARGO_TARGET_DIR ?= $(CURDIR)/target
export CARGO_TARGET_DIR
export PYO3_BUILD_EXTENSION_MODULE = 1
export PYTHONPATH = $(CURDIR)/bindings-python/python

PROFILE = dev
BUILT = $(CARGO_TARGET_DIR)/$(PROFILE:dev=debug)
SHARED = $(if $(filter Darwin,$(shell uname)),dylib,so)
NODE_PLATFORM = $(shell node -p 'process.platform + "-" + process.arch')

.PHONY: test test-rust test-python test-node generate bindings

test: test-rust test-python test-node

test-rust:
	cargo test --package kendex-copilot
	cargo test --package xtask

test-python: bindings .venv/ready
	.venv/bin/pytest $(or $(ARGS),bindings-python/tests)

test-node: bindings
	node --test $(or $(ARGS),bindings-node/tests/*.test.js)

# Rewrites the Python and TypeScript sources, the C header and the API snapshot.
generate:
	cargo run --quiet --package xtask

# Builds both native modules into their packages, from one build of the core.
bindings:
	cargo build --profile $(PROFILE) --package kendex-copilot-python --package kendex-copilot-node
	install $(BUILT)/libkendex_copilot_python.$(SHARED) bindings-python/python/kendex_copilot/_native.abi3.so
	install $(BUILT)/libkendex_copilot_node.$(SHARED) bindings-node/kendex-copilot.$(NODE_PLATFORM).node

.venv/ready: bindings-python/requirements-dev.txt
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --requirement $<
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts
