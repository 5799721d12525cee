name: Tests and installers

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

env:
  PYTHONUTF8: "1"

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    # A Linux bundle needs about as new a glibc as built it, so it is built in the oldest supported Debian.
    container:
      image: python:3.11-bookworm
      options: --init
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - name: Check everything, then build and smoke-test the package
        run: bash .ci/run
      - name: Build the package although a check failed
        if: failure()
        run: python packaging/build.py deb
      - name: Build and smoke-test the archive
        if: ${{ !cancelled() }}
        run: |
          python packaging/build.py portable
          tar -xf dist/*-portable.tar.gz -C "$RUNNER_TEMP"
          .venv/bin/python tests/packaging/smoke.py "$RUNNER_TEMP/Gradient Descent Studio/gdstudio"
      - uses: ./.github/actions/upload
        if: ${{ !cancelled() }}
        with:
          system: linux

  windows:
    runs-on: windows-2025
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Test
        run: python packaging/start.py test
      - name: Build
        id: build
        if: ${{ !cancelled() }}
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          choco install nsis --no-progress --yes
          $env:PATH += ";${env:ProgramFiles(x86)}\NSIS"
          python packaging/build.py windows
      - name: Install, smoke-test and uninstall, for one user and for all
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          $modes = [ordered]@{ "/S" = "$env:LOCALAPPDATA\Programs"; "/S /ALLUSERS" = $env:ProgramFiles }
          foreach ($options in $modes.Keys) {
            Start-Process (Get-Item dist/*-installer.exe).FullName $options -Wait
            $installed = Join-Path $modes[$options] "Gradient Descent Studio"
            .venv/Scripts/python tests/packaging/smoke.py "$installed\gdstudio.exe"
            Start-Process "$installed\Uninstall.exe" /S -Wait
            if (Test-Path "$installed\gdstudio.exe") { throw "The uninstaller left the program behind." }
          }
      - uses: ./.github/actions/upload
        if: ${{ !cancelled() }}
        with:
          system: windows

  macos:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Test
        run: python packaging/start.py test
      - name: Build, mount and smoke-test
        if: ${{ !cancelled() }}
        run: |
          python packaging/build.py macos
          hdiutil attach -nobrowse -mountpoint "$RUNNER_TEMP/volume" dist/*.dmg
          .venv/bin/python tests/packaging/smoke.py "$RUNNER_TEMP/volume/Gradient Descent Studio.app/Contents/MacOS/gdstudio"
      - uses: ./.github/actions/upload
        if: ${{ !cancelled() }}
        with:
          system: ${{ matrix.runner }}

  release:
    if: github.event_name == 'push' && startsWith(github.ref, 'refs/tags/v')
    needs: [linux, windows, macos]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          pattern: installers-*
          merge-multiple: true
          path: dist
      - name: Publish the installers and their checksums
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          python3 packaging/release.py "$GITHUB_REF_NAME"
          gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --title "$GITHUB_REF_NAME" --notes-file build/notes.md
