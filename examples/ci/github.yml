# .github/workflows/instructions.yml
name: Instructions
on: pull_request
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          submodules: true
      - name: Build tallygrind
        run: |
          third_party/tallygrind/tools/dev build
          echo "$PWD/third_party/tallygrind/build/bin" >>"$GITHUB_PATH"
      - name: Gate
        run: tallygrind revs "origin/$GITHUB_BASE_REF" HEAD --build make --check --export "markdown=$GITHUB_STEP_SUMMARY" --export html=report.html -- count --load ./libx.so --symbol hot
      - if: always()
        uses: actions/upload-artifact@v4
        with: {name: instructions, path: report.html}
