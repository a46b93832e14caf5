name: Swaprace
description: Build Swaprace, race a project's file calls, and upload the findings to code scanning.
inputs:
  arguments:
    description: What follows "swaprace", as a shell reads it.
    default: test
  against:
    description: The commit that "test" is compared with, so that only what is new fails. Empty for none.
    default: ${{ github.event.pull_request.base.sha }}
  out:
    description: The directory to which those arguments send the reports.
    default: swaprace-report
  upload:
    description: Whether to upload the SARIF, which needs the permissions security-events and actions.
    default: "true"
  category:
    description: What tells this run from others in code scanning.
    default: swaprace
runs:
  using: composite
  steps:
    - name: Build Swaprace
      shell: bash
      run: '"$GITHUB_ACTION_PATH/swaprace" --version'
    - name: Race
      id: race
      shell: bash
      env:
        ARGUMENTS: ${{ inputs.arguments }}
        AGAINST: ${{ inputs.against }}
        OUT: ${{ inputs.out }}
      run: |
        eval "set -- $ARGUMENTS"
        "$GITHUB_ACTION_PATH/.github/race" "$GITHUB_ACTION_PATH/swaprace" "$@"
    - name: Upload the SARIF
      if: ${{ !cancelled() && steps.race.outputs.sarif == 'true' && inputs.upload == 'true' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ inputs.out }}/report.sarif
        category: ${{ inputs.category }}
