#!/usr/bin/env bash
# A short tour. `tools/dev demo` builds tallygrind and runs this. Arguments go to its last command.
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

cat >tallygrind.toml <<'CODE'
measure = "count --file summarize.cpp --ldflags text.cpp"
CODE
export GIT_CONFIG_GLOBAL=/dev/null
git init -q -b main
git add .
git -c user.name=Demo -c user.email=demo@example.invalid commit -q -m "Summarize a text"

step "1. Measure"
run tallygrind count --file summarize.cpp --ldflags text.cpp -o old.json

step "2. Make three edits"
sed -i -e "s/c == ' ';/c == ' ' || c == '\\\\t';/" -e 's/checksum(const std::string& text)/checksum(std::string text)/' \
  -e 's/sum \* 31/sum * 33/' text.cpp
run git --no-pager diff -U0 text.cpp
run tallygrind count --file summarize.cpp --ldflags text.cpp -o new.json --top 0

step "3. Compare the two results"
run tallygrind diff old.json new.json --top 3
rm old.json new.json

step "4. Gate, and see which edit cost what"
status=0
run tallygrind revs main "$@" || status=$?
printf '\nThe exit status is %s, which fails a CI job.\n' "$status"
[[ $status == 3 ]]
