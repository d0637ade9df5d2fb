# For a version tag: builds and tries the packages of `make dist`, and publishes them. Started by hand, it publishes
# nothing. See docs/contributing/packages.md.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  version:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Hold the tag to the version
        if: github.event_name == 'push'
        run: python3 -m release --check-tag "$GITHUB_REF_NAME"
      - name: Try the crates
        run: cargo publish --dry-run --locked --package kendex-copilot --package kendex-copilot-cli

  packages:
    needs: version
    name: ${{ matrix.platform }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # A library needs the glibc that it was linked against, so Linux builds in a container with an old one.
          - { platform: linux-x64, runner: ubuntu-24.04, container: quay.io/pypa/manylinux_2_28_x86_64 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, container: quay.io/pypa/manylinux_2_28_aarch64 }
          - { platform: linux-x64-musl, runner: ubuntu-24.04 }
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
        if: matrix.platform != 'linux-x64-musl'
        run: python -m release --system-linker ${{ matrix.platform }}
      - name: Build the packages with Zig, and try them on Alpine
        if: matrix.platform == 'linux-x64-musl'
        run: |
          rustup target add x86_64-unknown-linux-musl
          python -m release linux-x64-musl
          docker run --rm --volume "$PWD/dist:/dist" python:3.12-alpine sh -ec \
            'pip install --no-index --only-binary=:all: --find-links /dist kendex-copilot; kendex-copilot explain shadowed'
          docker run --rm --volume "$PWD/dist:/dist" --workdir /tmp node:24-alpine sh -ec \
            'npm install --omit=optional /dist/*.tgz; npx kendex-copilot explain shadowed'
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
      - name: Keep the sdist and the main npm package
        if: matrix.platform == 'linux-x64'
        uses: actions/upload-artifact@v7
        with:
          name: any-platform
          if-no-files-found: error
          path: |
            dist/*
            !dist/*.whl
            !dist/*-linux-x64*

  # Each registry trusts this workflow in the environment `release`, so there is no stored token.
  crates:
    if: github.event_name == 'push'
    needs: packages
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: rust-lang/crates-io-auth-action@v1
        id: login
      - run: cargo publish --locked --no-verify --package kendex-copilot --package kendex-copilot-cli
        env:
          CARGO_REGISTRY_TOKEN: ${{ steps.login.outputs.token }}

  pypi:
    if: github.event_name == 'push'
    needs: packages
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: packages
          merge-multiple: true
      - run: mkdir dist && mv packages/kendex_copilot-* dist
      - uses: pypa/gh-action-pypi-publish@release/v1

  npm:
    if: github.event_name == 'push'
    needs: packages
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Publish the addons, and then the package that depends on them
        run: |
          for package in ./kendex-copilot-[a-z]*.tgz ./kendex-copilot-[0-9]*.tgz; do
            npm publish --access public "$package"
          done

  files:
    needs: [crates, pypi, npm]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Make the release, with the programs and the C libraries as its files
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum kendex-copilot-*.tar.gz kendex-copilot-*.zip > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes "CHANGELOG.md says what has changed." \
            kendex-copilot-*.tar.gz kendex-copilot-*.zip SHA256SUMS
