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
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An old Ubuntu, since the program needs the C library that it was built with, or a later one.
          - { os: ubuntu-22.04, platform: linux-x86_64, program: retrace }
          - { os: windows-latest, platform: windows-x86_64, program: retrace.exe }
          - { os: macos-latest, platform: macos-arm64, program: retrace }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt && rustup default 1.95
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y pkg-config libasound2-dev libudev-dev ffmpeg timgm6mb-soundfont \
            xvfb xauth openbox xdotool x11-utils imagemagick libxkbcommon-x11-0 libvulkan1 mesa-vulkan-drivers
          cargo fmt --check
          cargo clippy --locked --all-targets -- -D warnings
          cargo check --locked --no-default-features
      # Under CI=true a skipped test fails, and only Linux has the programs that some tests drive.
      - run: CI=${{ runner.os == 'Linux' }} cargo test --locked
      - run: cargo build --locked --release
      - run: packaging/archive.sh target/release/${{ matrix.program }} ${{ matrix.platform }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: target/dist/*

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: build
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
          mkdir -p retrace/.cargo
          (cd retrace && cargo vendor --locked > ../vendor.toml)
          cat vendor.toml >> retrace/.cargo/config.toml
          tar --exclude=retrace/.git -czf "dist/retrace-${GITHUB_REF_NAME#v}-source.tar.gz" retrace
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
