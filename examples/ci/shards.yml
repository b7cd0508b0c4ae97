# Shares a suite out among four GitHub runners, and gates on the joined result.
jobs:
  count:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        shard: [1, 2, 3, 4]
    steps: # after building tallygrind and ./suite
      - run: tallygrind run ./suite --shard ${{ matrix.shard }}/4 -o shard-${{ matrix.shard }}.json
      - uses: actions/upload-artifact@v7
        with: {name: "shard-${{ matrix.shard }}", path: "shard-*.json"}
  gate:
    needs: count
    runs-on: ubuntu-24.04
    steps: # after checking out and building tallygrind
      - uses: actions/download-artifact@v8
        with: {pattern: "shard-*", merge-multiple: true}
      - run: tallygrind merge shard-*.json -o new.json && tallygrind check baseline.json new.json
