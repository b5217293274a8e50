#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. The grader itself is already in source/.
set -eu

missing=
for package in python3 gcc g++ @TOOLS@; do
    command -v "$package" >/dev/null || missing="$missing $package"
done
if [ -n "$missing" ]; then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    apt-get install -y --no-install-recommends libc6-dev $missing
fi

if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 9))'; then
    echo "toegrade needs Python 3.9 or later. Choose the Ubuntu 22.04 base image, or a newer one." >&2
    exit 1
fi
python3 -m compileall -q "$(dirname "$0")/tools"
