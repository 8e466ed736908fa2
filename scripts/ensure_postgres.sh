#!/usr/bin/env bash
# The tests of database URLs start a PostgreSQL of their own. This installs Debian's as root or in
# CI, and elsewhere only says how: without it those tests are skipped, and in CI they fail.
set -euo pipefail

if command -v initdb >/dev/null || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; then
    exit 0
fi

if ! command -v apt-get >/dev/null || [[ $EUID -ne 0 && -z ${CI:-} ]]; then
    echo "To run the tests of database URLs, put PostgreSQL's initdb and postgres on PATH." >&2
    exit 0
fi

sudo=()
[[ $EUID -eq 0 ]] || sudo=(sudo -n)
apt=("${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
"${apt[@]}" update
"${apt[@]}" install -y --no-install-recommends postgresql-common >/dev/null
# Otherwise the package would create a server for the whole machine, and start it.
echo "create_main_cluster = false" | "${sudo[@]}" tee -a /etc/postgresql-common/createcluster.conf >/dev/null
"${apt[@]}" install -y --no-install-recommends postgresql >/dev/null
