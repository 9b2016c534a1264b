name: Build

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
  # The tests use Debian's searx, Django and Chromium, and the package should need no newer libraries than Debian 12's.
  linux:
    runs-on: ubuntu-latest
    container:
      image: rust:1-bookworm
      options: --init --shm-size=2g
    steps:
      - uses: actions/checkout@v4
      - run: rustup component add clippy rustfmt
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
      - run: mkdir dist && cargo build --profile dist --locked && packaging/linux/deb target/dist/errand dist
      - uses: actions/upload-artifact@v4
        with: { name: linux, path: dist }

  # This is not in .ci/run, because it needs the network and can start to fail with no change here.
  advisories:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: EmbarkStudios/cargo-deny-action@v2
        with: { command: check advisories }

  macos:
    runs-on: macos-latest
    env:
      # A Developer ID as a .p12 in base 64. With none, the image is signed ad hoc and not notarised.
      CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
    steps:
      - uses: actions/checkout@v4
      - run: tests/run
      - if: env.CERTIFICATE != '' && github.ref_type == 'tag'
        env:
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
        run: |
          security create-keychain -p "$PASSWORD" build.keychain
          security default-keychain -s build.keychain
          security set-keychain-settings build.keychain
          security unlock-keychain -p "$PASSWORD" build.keychain
          base64 --decode <<<"$CERTIFICATE" > "$RUNNER_TEMP/identity.p12"
          security import "$RUNNER_TEMP/identity.p12" -k build.keychain -P "$PASSWORD" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -s -k "$PASSWORD" build.keychain
          xcrun notarytool store-credentials errand --apple-id "$APPLE_ID" --password "$APPLE_PASSWORD" --team-id "$APPLE_TEAM_ID"
          printf '%s\n' "ERRAND_SIGNING_IDENTITY=Developer ID Application" ERRAND_NOTARY_PROFILE=errand >> "$GITHUB_ENV"
      - run: |
          mkdir dist && cargo build --profile dist --locked
          ERRAND_SIGNING_IDENTITY=${ERRAND_SIGNING_IDENTITY:--} packaging/macos/dmg target/dist/errand dist
      - uses: actions/upload-artifact@v4
        with: { name: macos, path: dist }

  windows:
    runs-on: windows-latest
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: cargo test --workspace --locked --lib
      - run: cargo test --locked --test product -- protocol browser::acting parsers windows
      - run: mkdir dist && cargo build --profile dist --locked
      - run: packaging/windows/zip.ps1 target/dist/errand.exe dist
        shell: pwsh
      - uses: actions/upload-artifact@v4
        with: { name: windows, path: dist }

  release:
    if: github.ref_type == 'tag'
    needs: [linux, macos, windows]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { path: dist, merge-multiple: true }
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
