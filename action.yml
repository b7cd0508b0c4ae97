name: tallygrind
description: Gates a pull request on instruction counts, and records those of a push in a history.
inputs:
  working-directory:
    description: The folder that holds tallygrind.toml.
    default: .
  arguments:
    description: More arguments for `tallygrind revs`, one on each line. A history follows them too.
    default: ''
  base:
    description: A branch, tag or commit to compare with, in place of what the event names.
    default: ''
  name:
    description: Tells the comment, the report and the history apart from those of other jobs.
    default: tallygrind
  comment:
    description: Whether to keep a comment on the pull request, or on-failure to start one only then.
    default: 'true'
  history:
    description: Whether to record a push on the branch NAME-history.
    default: 'true'
  token:
    description: The token for the comment.
    default: ${{ github.token }}
outputs:
  status:
    description: The exit status of the gate.
    value: ${{ steps.gate.outputs.status }}
runs:
  using: composite
  steps:
    - id: key
      shell: bash
      run: echo "key=$("$GITHUB_ACTION_PATH/tools/ci/install.sh" --key)" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/tallygrind
        key: ${{ steps.key.outputs.key }}
    - shell: bash
      run: |
        "$GITHUB_ACTION_PATH/tools/ci/install.sh" "$RUNNER_TEMP/tallygrind"
        echo "$RUNNER_TEMP/tallygrind/bin" >>"$GITHUB_PATH"
    # Saved now, since a job that fails saves nothing at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/tallygrind
        key: ${{ steps.key.outputs.key }}
    - id: gate
      shell: bash
      env:
        TALLYGRIND_PROJECT: ${{ inputs.working-directory }}
        TALLYGRIND_ARGUMENTS: ${{ inputs.arguments }}
        TALLYGRIND_NAME: ${{ inputs.name }}
        TALLYGRIND_HISTORY: ${{ inputs.history }}
        TALLYGRIND_BASE: ${{ inputs.base }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        MERGE_GROUP_BASE: ${{ github.event.merge_group.base_sha }}
        PUSH_BEFORE: ${{ github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: '"$GITHUB_ACTION_PATH/tools/ci/github.sh"'
    - if: ${{ !cancelled() && steps.gate.outputs.report }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.name }}-report
        path: ${{ steps.gate.outputs.report }}
        overwrite: true
    - if: ${{ !cancelled() && steps.gate.outputs.report && (inputs.comment == 'true' || inputs.comment == 'on-failure') && github.event.pull_request }}
      shell: bash
      env:
        TALLYGRIND_NAME: ${{ inputs.name }}
        TALLYGRIND_REPORT: ${{ steps.gate.outputs.report }}
        TALLYGRIND_COMMENT: ${{ inputs.comment }}
        GATE_STATUS: ${{ steps.gate.outputs.status }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        PULL_REQUEST_NUMBER: ${{ github.event.pull_request.number }}
        COMMENT_TOKEN: ${{ inputs.token }}
      run: '"$GITHUB_ACTION_PATH/tools/ci/comment/run.sh"'
