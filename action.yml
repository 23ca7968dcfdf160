name: AppSet Guard
description: Validates Argo CD ApplicationSets, and shows which Applications a pull request creates, alters and deletes.
branding: {icon: shield, color: blue}

inputs:
  command:
    description: validate, diff, or install, which only puts kubectl-appset on PATH.
    default: validate
  path:
    description: Files and directories, one a line.
    default: .
  policy:
    description: The webhook's policy file.
    default: ""
  baseline:
    description: For validate, a file of findings to leave out.
    default: ""
  base:
    description: For diff, the revision to compare with. The checkout must hold it.
    default: ${{ github.event.pull_request.base.sha }}
  fail-on:
    description: For validate, error (the default), warning, note or never. For diff, blocked (the default), change or never.
    default: ""
  sha256:
    description: The archive's checksum. By default it is read from the release's SHA256SUMS.
    default: ""
  download-url:
    description: Where the release's files are, if not in this action's own repository.
    default: ""

outputs:
  status:
    description: The exit status of kubectl-appset.
    value: ${{ steps.run.outputs.status }}
  report:
    description: For diff, a Markdown file to post as a comment.
    value: ${{ steps.run.outputs.report }}

runs:
  using: composite
  steps:
    - id: run
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh"'
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SHA256: ${{ inputs.sha256 }}
        INPUT_DOWNLOAD_URL: ${{ inputs.download-url }}
