# Gates each pull request on instruction counts, and records those of the default branch.
name: Instructions
on:
  pull_request:
  push:
    branches: [main, master]
permissions:
  contents: write  # For the branch tallygrind-history.
  pull-requests: write  # For the comment.
jobs:
  tallygrind:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          submodules: recursive
      - uses: OWNER/tallygrind@main
