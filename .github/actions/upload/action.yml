name: Upload
description: Offers a job's installers and screenshots as artifacts.

inputs:
  system:
    description: Tells this job's artifacts from the others'.
    required: true

runs:
  using: composite
  steps:
    - uses: actions/upload-artifact@v7
      if: ${{ !cancelled() }}
      with:
        name: screenshots-${{ inputs.system }}
        path: build/screenshots/
        if-no-files-found: ignore
    - uses: actions/upload-artifact@v7
      if: ${{ !cancelled() }}
      with:
        name: installers-${{ inputs.system }}
        path: dist/
        if-no-files-found: error
