# Copy to .github/workflows/harnessgen.yml. The targets and options are in the project's harnessgen.yaml.
# Set the repository variable HARNESSGEN_DEB to the address of a harnessgen .deb, and HARNESSGEN_IMAGE to an image of
# Debian 12 with GCC 16, like the one that built it.
name: harnessgen
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
  security-events: write
jobs:
  check:
    runs-on: ubuntu-latest
    container:
      image: ${{ vars.HARNESSGEN_IMAGE }}
      # Docker's default filter would keep addresses random, and with them a run's results.
      options: --security-opt seccomp=unconfined
    strategy:
      fail-fast: false
      matrix:
        check: [cover, ct, fp, deps]
    steps:
      - name: Install harnessgen
        env:
          DEB: ${{ vars.HARNESSGEN_DEB }}
        run: |
          apt-get update
          apt-get install -y ca-certificates curl git
          curl --fail --location --output /tmp/harnessgen.deb "$DEB"
          apt-get install -y /tmp/harnessgen.deb
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # --changed needs the history.
      - name: Restore the corpus and the saved findings
        uses: actions/cache/restore@v4
        with:
          path: harnessgen-out
          key: harnessgen-${{ matrix.check }}-${{ github.run_id }}
          restore-keys: harnessgen-${{ matrix.check }}-
      # Configure the project here, if harnessgen.yaml names a compile_commands.json.
      - name: Check
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          rm -f harnessgen-out/report.*
          harnessgen ${{ matrix.check }} ${BASE:+--changed "$BASE"}
      - name: Save the corpus and the findings
        if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: harnessgen-out
          key: harnessgen-${{ matrix.check }}-${{ github.run_id }}
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('harnessgen-out/report.sarif') != '' }}
        with:
          sarif_file: harnessgen-out/report.sarif
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: harnessgen-${{ matrix.check }}
          path: |
            harnessgen-out/report.html
            harnessgen-out/findings
