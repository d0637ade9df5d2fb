# Builds and tries the packages of `make dist` for a version tag, each with its own system's linker. They become
# artifacts of the run, and nothing is published. See docs/contributing/packages.md.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  packages:
    name: ${{ matrix.platform }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # A library needs the glibc that it was linked against, so Linux builds in a container with an old one.
          - { platform: linux-x64, runner: ubuntu-24.04, container: quay.io/pypa/manylinux_2_28_x86_64 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, container: quay.io/pypa/manylinux_2_28_aarch64 }
          - { platform: darwin-x64, runner: macos-26-intel }
          - { platform: darwin-arm64, runner: macos-26 }
          - { platform: win32-x64, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep the files' own line ends
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: actions/setup-python@v6
        if: ${{ !matrix.container }}
        with:
          python-version: "3.12"
      - name: Set up Rust and Python in the container
        if: ${{ matrix.container }}
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          curl --proto '=https' --fail --silent --show-error https://sh.rustup.rs | sh -s -- -y --profile minimal
          printf '%s\n' "$HOME/.cargo/bin" /opt/python/cp312-cp312/bin >> "$GITHUB_PATH"
      - name: Set up the tools
        run: |
          python -m pip install --requirement release/requirements.txt
          npm ci --ignore-scripts

      - name: Build the packages
        run: python -m release --system-linker ${{ matrix.platform }}
      - name: Install and try them
        run: python -m pytest --verbose tests/prebuilt
        env:
          CC: gcc
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          if-no-files-found: error
          path: |
            dist/*.whl
            dist/*-${{ matrix.platform }}*

      - name: Pack the crate
        if: matrix.platform == 'linux-x64'
        run: |
          cargo package --locked --package kendex-copilot
          cp target/package/*.crate dist
      - name: Keep the crate, the sdist and the main npm package
        if: matrix.platform == 'linux-x64'
        uses: actions/upload-artifact@v7
        with:
          name: any-platform
          if-no-files-found: error
          path: |
            dist/*
            !dist/*.whl
            !dist/*-linux-x64*
