#!/usr/bin/env bash
# A short tour. `tools/dev demo` builds tallygrind and runs this.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

step() { printf '\n### %s\n\n' "$*"; }
run() {
  local word shown=''
  for word in "$@"; do
    if [[ $word =~ ^[-[:alnum:]_./=%]+$ ]]; then shown+=" $word"; else shown+=" '$word'"; fi
  done
  printf '$%s\n' "$shown"
  "$@"
}

cat >text.cpp <<'CODE'
#include <string>
[[gnu::noinline]] int count_words(const std::string& text) {
  int words = 1;
  for (char c : text) words += c == ' ';
  return words;
}
[[gnu::noinline]] unsigned checksum(const std::string& text) {
  unsigned sum = 0;
  for (char c : text) sum = sum * 31 + c;
  return sum;
}
unsigned summarize(const std::string& text) { return count_words(text) + checksum(text); }
CODE
cat >summarize.cpp <<'CODE'
#include <string>
unsigned summarize(const std::string& text);
// tallygrind: setup
std::string text = "the quick brown fox";
// tallygrind: statement
summarize(text);
CODE

step "1. Measure"
run tallygrind count --file summarize.cpp --ldflags text.cpp -o old.json

step "2. Change: count_words now takes tabs for spaces too"
sed -i "s/c == ' ';/c == ' ' || c == '\\\\t';/" text.cpp
grep -n 'words +=' text.cpp
run tallygrind count --file summarize.cpp --ldflags text.cpp -o new.json --top 0

step "3. Diff"
run tallygrind diff old.json new.json --by line

step "4. Gate"
status=0
run tallygrind check old.json new.json || status=$?
printf '\nThe exit status is %s, which fails a CI job.\n' "$status"
[[ $status == 3 ]]
