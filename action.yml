name: Swaprace
description: Build Swaprace, race a project's file calls, and upload the findings to code scanning.
inputs:
  arguments:
    description: What follows "swaprace", as a shell reads it.
    required: true
  out:
    description: The directory to which those arguments send the reports.
    default: swaprace-report
  upload:
    description: Whether to upload the SARIF, which needs the permission security-events.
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
      shell: bash
      env:
        ARGUMENTS: ${{ inputs.arguments }}
      run: eval "\"\$GITHUB_ACTION_PATH/swaprace\" $ARGUMENTS"
    - name: Show the report
      id: report
      if: ${{ !cancelled() }}
      shell: bash
      env:
        OUT: ${{ inputs.out }}
      run: |
        if [ -f "$OUT/report.sarif" ]; then
          cat "$OUT/report.md" >>"$GITHUB_STEP_SUMMARY"
          echo "written=true" >>"$GITHUB_OUTPUT"
        else
          echo "::error::There is no report. Give the input out the same directory as --out."
          exit 1
        fi
    - name: Upload the SARIF
      if: ${{ !cancelled() && steps.report.outputs.written == 'true' && inputs.upload == 'true' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ inputs.out }}/report.sarif
        category: ${{ inputs.category }}
