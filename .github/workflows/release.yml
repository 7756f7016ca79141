name: Release

# Builds each platform's packages, and keeps them with the run. It publishes nothing.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup default 1.95 && rustup component add clippy rustfmt
      - run: sudo apt-get update && sudo apt-get install -y fonts-noto-cjk
      - run: cargo xtask test

  pack:
    needs: test
    strategy:
      fail-fast: false
      matrix:
        # The oldest Linux that is offered, since the binary needs a glibc as new as its builder's.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2022]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: rustup default 1.95
      - run: cargo xtask dist
      - name: Run the core loop with what was packed
        run: node --test e2e/packages/core-loop.test.mjs
      - uses: actions/upload-artifact@v4
        with:
          name: dostuff-${{ matrix.os }}
          path: |
            target/dist/*
            !target/dist/unpacked
          if-no-files-found: error
