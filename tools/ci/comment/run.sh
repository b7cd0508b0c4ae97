#!/usr/bin/env bash
# Starts comment.py. The verdict stands without a comment, so an image without Python does not fail.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")

command -v python3 >/dev/null || "$here/../../dev" packages python3 ca-certificates || true
if command -v python3 >/dev/null; then exec python3 -I "$here/comment.py"; fi
echo "::notice::The comment was not written, since that takes python3. The job summary has the report."
