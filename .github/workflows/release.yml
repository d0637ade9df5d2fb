# Builds the wheels, the sdist, the npm package and the C libraries for a version tag, as artifacts of the run.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu on offer, since an addon needs at least the glibc that built it.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Build and try the addon
        run: |
          node bindings-node/build.js --release
          node -e 'require("kendex-copilot").resolve(".")'
      - name: Build the C libraries
        run: cargo rustc --locked --release --package kendex-copilot --lib --features capi --crate-type cdylib,staticlib
      - uses: actions/upload-artifact@v4
        with:
          name: addon-${{ matrix.os }}
          path: bindings-node/*.node
      - uses: actions/upload-artifact@v4
        with:
          name: c-${{ matrix.os }}
          path: |
            include
            target/release/libkendex_copilot.*
            target/release/kendex_copilot.*
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --locked --release --manifest-path bindings-python/Cargo.toml --out dist
          manylinux: auto
      - name: Try the wheel
        run: |
          python -m pip install dist/*.whl
          python -c 'import kendex_copilot; kendex_copilot.resolve(".")'
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: dist/*.whl

  packages:
    needs: native
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: actions/download-artifact@v4
        with:
          pattern: addon-*
          path: bindings-node
          merge-multiple: true
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --manifest-path bindings-python/Cargo.toml --out dist
      - name: Pack the crate, and one npm package with every addon
        run: |
          cargo package --locked --package kendex-copilot
          cp target/package/*.crate dist
          npm pack --ignore-scripts --pack-destination dist
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist
