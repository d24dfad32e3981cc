name: CI

on:
  push:
    branches: [main]
  pull_request:

jobs:
  ci:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      # The minimum version, and the one whose wording the compile-fail cases hold.
      - run: rustup toolchain install 1.100 --profile default && rustup default 1.100
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run
