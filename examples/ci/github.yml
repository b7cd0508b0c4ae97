# Gates each pull request on instruction counts, and records those of the default branch.
name: Instructions
on:
  pull_request:
  merge_group:
  push:
    branches: [main]
concurrency:  # A pull request's new run cancels its last. Each push has a group to itself.
  group: tallygrind-${{ github.workflow }}-${{ github.event.pull_request.number || github.run_id }}
  cancel-in-progress: true
permissions:
  contents: write  # For the branch tallygrind-history.
  pull-requests: write  # For the comment.
jobs:
  tallygrind:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          submodules: recursive
      - uses: OWNER/tallygrind@main
