name: kendex-copilot check
description: Finds what the GitHub Copilot CLI would drop or misread in a repository.

inputs:
  path:
    description: The folders or files to check, one on each line.
    default: .
  fail-on:
    description: The least severity that fails the step, `warning` or `error`.
  platform:
    description: The systems to judge for, such as `linux,windows`. The default is the runner's.
  baseline:
    description: A saved JSON report, whose findings are left out.
  config:
    description: The repository's configuration file, if it is not `.github/kendex-copilot.json`.
  org-config:
    description: An organization's configuration file, which the repository cannot weaken.
  sarif-file:
    description: A file to write the findings to as well, for code scanning.
  package:
    description: The path or the address of a prebuilt wheel. By default the action builds its own source with Rust.

# Inputs reach the scripts only as variables, so that the shell never reads them as commands.
runs:
  using: composite
  steps:
    - name: Install kendex-copilot
      id: install
      shell: bash
      env:
        PACKAGE: ${{ inputs.package }}
      run: |
        folder=$(mktemp -d "$RUNNER_TEMP/kendex-copilot.XXXXXX")
        # With -I, Python imports nothing from the checkout.
        python3 -I -m venv "$folder"
        programs="$folder/bin"
        if [ "$RUNNER_OS" = Windows ]; then programs="$folder/Scripts"; fi
        "$programs/python" -I -m pip install --quiet -- "${PACKAGE:-$GITHUB_ACTION_PATH/bindings-python}"
        echo "program=$programs/kendex-copilot" >> "$GITHUB_OUTPUT"

    - name: Check
      shell: bash
      env:
        PROGRAM: ${{ steps.install.outputs.program }}
        PATHS: ${{ inputs.path }}
        FAIL_ON: ${{ inputs.fail-on }}
        PLATFORMS: ${{ inputs.platform }}
        BASELINE: ${{ inputs.baseline }}
        CONFIG: ${{ inputs.config }}
        ORG_CONFIG: ${{ inputs.org-config }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        arguments=(
          ${FAIL_ON:+"--fail-on=$FAIL_ON"}
          ${PLATFORMS:+"--platform=$PLATFORMS"}
          ${BASELINE:+"--baseline=$BASELINE"}
          ${CONFIG:+"--config=$CONFIG"}
          ${ORG_CONFIG:+"--org-config=$ORG_CONFIG"}
          --
        )
        while IFS= read -r path; do
          if [ -n "$path" ]; then arguments+=("$path"); fi
        done <<< "$PATHS"
        if [ -n "$SARIF_FILE" ]; then
          # Findings end it with 1, and the run below reports them.
          "$PROGRAM" check --format=sarif "${arguments[@]}" > "$SARIF_FILE" || [ $? -eq 1 ] || exit 2
        fi
        "$PROGRAM" check --format=github "${arguments[@]}"
