#!/usr/bin/env bash
# The explorer's tests need Chromium or Chrome. This installs Debian's as root or in CI, and
# elsewhere only says how: without a browser those tests are skipped, and in CI they fail.
set -euo pipefail

for name in chromium chromium-browser google-chrome; do
    command -v "$name" >/dev/null && exit 0
done

if ! command -v apt-get >/dev/null || [[ $EUID -ne 0 && -z ${CI:-} ]]; then
    echo "To run the explorer's tests, put chromium or google-chrome on PATH." >&2
    exit 0
fi

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
[[ $EUID -eq 0 ]] || apt=(sudo -n "${apt[@]}")
"${apt[@]}" update
"${apt[@]}" install -y --no-install-recommends chromium fonts-dejavu-core >/dev/null
