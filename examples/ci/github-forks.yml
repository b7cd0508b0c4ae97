# Comments on pull requests from forks, whose own runs may not. It has a token that may write, so
# add no step that checks out or runs anything of the fork's.
name: Instructions comment
on:
  workflow_run:
    workflows: [Instructions]
    types: [completed]
permissions:
  actions: read  # For the report.
  pull-requests: write
jobs:
  comment:
    if: >-
      github.event.workflow_run.event == 'pull_request' &&
      github.event.workflow_run.head_repository.full_name != github.repository &&
      (github.event.workflow_run.conclusion == 'success' || github.event.workflow_run.conclusion == 'failure')
    runs-on: ubuntu-24.04
    steps:
      - uses: OWNER/tallygrind/tools/ci/comment@main
