name: tallygrind comment
description: On the event workflow_run, copies the report of a fork's pull request into a comment.
inputs:
  name:
    description: The name that the gate's step was given.
    default: tallygrind
  comment:
    description: Either true, or on-failure to start a comment only when the workflow failed.
    default: 'true'
  token:
    description: The token for the report and the comment.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - uses: actions/download-artifact@v8
      with:
        name: ${{ inputs.name }}-report
        path: ${{ runner.temp }}/${{ inputs.name }}-report
        run-id: ${{ github.event.workflow_run.id }}
        github-token: ${{ inputs.token }}
    - shell: bash
      env:
        TALLYGRIND_NAME: ${{ inputs.name }}
        TALLYGRIND_REPORT: ${{ runner.temp }}/${{ inputs.name }}-report
        TALLYGRIND_COMMENT: ${{ inputs.comment }}
        COMMENT_TOKEN: ${{ inputs.token }}
      run: '"$GITHUB_ACTION_PATH/run.sh"'
