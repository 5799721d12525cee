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
  build:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle runs on the glibc that built it or a newer one, hence the older Ubuntu.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"

      - name: Check everything, then build and smoke-test for Linux
        if: runner.os == 'Linux'
        run: |
          bash .ci/run
          python packaging/build.py portable
          tar -xf dist/*-portable.tar.gz -C "$RUNNER_TEMP"
          .venv/bin/python tests/packaging/smoke.py "$RUNNER_TEMP/Gradient Descent Studio/gdstudio"

      - name: Test
        if: runner.os != 'Linux'
        run: python packaging/start.py test

      - name: Build, install and smoke-test for Windows
        if: runner.os == 'Windows' && !cancelled()
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          choco install nsis --no-progress --yes
          $env:PATH += ";${env:ProgramFiles(x86)}\NSIS"
          python packaging/build.py windows
          Start-Process (Get-Item dist/*-installer.exe).FullName /S -Wait
          $installed = "$env:LOCALAPPDATA\Programs\Gradient Descent Studio"
          .venv/Scripts/python tests/packaging/smoke.py "$installed\gdstudio.exe"
          Start-Process "$installed\Uninstall.exe" /S -Wait
          if (Test-Path "$installed\gdstudio.exe") { throw "The uninstaller left the program behind." }

      - name: Build, mount and smoke-test for macOS
        if: runner.os == 'macOS' && !cancelled()
        run: |
          python packaging/build.py macos
          hdiutil attach -nobrowse -mountpoint "$RUNNER_TEMP/volume" dist/*.dmg
          .venv/bin/python tests/packaging/smoke.py "$RUNNER_TEMP/volume/Gradient Descent Studio.app/Contents/MacOS/gdstudio"

      - uses: actions/upload-artifact@v4
        with:
          name: installers-${{ runner.os }}
          path: dist/
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: screenshots-${{ runner.os }}
          path: build/screenshots/
