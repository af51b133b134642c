# On a tag such as v1.2.0: builds the app for each system, plays an evening with it, and attaches it to the release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch: # Builds and plays, and releases nothing.

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: windows, runner: windows-2022, python: Scripts/python.exe }
          - { system: macos, runner: macos-15, python: bin/python }
          # The app needs a C library at least as recent as that of the system that built it.
          - { system: linux, runner: ubuntu-22.04, python: bin/python }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - name: Keep line endings as they are
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Check that the tag names this version
        if: github.event_name == 'push'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" pyproject.toml
      - name: Build
        run: python server/app/build.py
      - name: Play an evening
        run: dist/${{ matrix.system }}/venv/${{ matrix.python }} -X utf8 -m tests.e2e.packaged dist/greffier-*
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.system }}
          path: dist/greffier-*
          if-no-files-found: error
          compression-level: 0
          retention-days: 7

  # The only job that may write runs none of the project's code.
  release:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v6
        with:
          merge-multiple: true
      - name: Attach the archives
        run: |
          sha256sum greffier-* >SHA256SUMS
          gh release view "$GITHUB_REF_NAME" >/dev/null ||
            gh release create "$GITHUB_REF_NAME" --verify-tag --draft --title "Greffier ${GITHUB_REF_NAME#v}" \
              --notes "[How to open the app]($GITHUB_SERVER_URL/$GH_REPO/blob/$GITHUB_REF_NAME/docs/app.md)"
          gh release upload "$GITHUB_REF_NAME" --clobber greffier-* SHA256SUMS
