# Builds the packages for a tag such as v0.1.0, and attaches them to a draft release.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  packages:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Check that the tag is the version
        run: test "v$(cargo pkgid --locked | sed 's/.*[#@]//')" = "$GITHUB_REF_NAME"
      - run: rustup target add aarch64-unknown-linux-gnu
      - run: .ci/release "$RUNNER_TEMP/packages" x86_64 aarch64
      - name: Run the suite with the binary in the wheel
        working-directory: ${{ runner.temp }}
        run: pipx run --spec ./packages/*x86_64.whl juiz test
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag "$RUNNER_TEMP"/packages/*
        env:
          GH_TOKEN: ${{ github.token }}
