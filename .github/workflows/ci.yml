# Tests and packs every push, and drafts a release for a tag such as v0.1.0.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: .ci/run

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An old system in a container, since the program needs the C library that it was built with, or a later one.
          - { os: ubuntu-latest, container: "ubuntu:22.04", platform: linux-x86_64, program: retrace }
          - { os: windows-latest, platform: windows-x86_64, program: retrace.exe, features: launcher }
          - { os: macos-latest, platform: macos-arm64, program: retrace }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    steps:
      - if: runner.os == 'Windows'
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - if: runner.os == 'Linux'
        run: |
          source scripts/setup.sh
          install_packages "${build_packages[@]}"
          install_rust
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      # Under CI=true a skipped test fails, and these systems lack the programs that some tests drive.
      - if: runner.os != 'Linux'
        run: CI=false cargo test --locked --features "${{ matrix.features }}"
      - run: cargo build --locked --release --features "${{ matrix.features }}"
      - run: packaging/archive.sh target/release/${{ matrix.program }} ${{ matrix.platform }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: target/dist/*

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [check, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          path: retrace
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Pack the source with every dependency, as the LGPL asks
        run: |
          rustup toolchain install 1.95 --profile minimal && rustup default 1.95
          (cd retrace && cargo vendor --locked > ../vendor.toml)
          cat vendor.toml >> retrace/.cargo/config.toml
          tar --exclude=retrace/.git -czf "dist/retrace-${GITHUB_REF_NAME#v}-source.tar.gz" retrace
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
