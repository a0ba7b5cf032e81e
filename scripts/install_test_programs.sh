#!/usr/bin/env bash
# Installs the programs that the tests start: from Debian, and from conda-forge into .tools.
set -euo pipefail
cd "$(dirname "$0")/.."

missing=()
for package in chromium coturn ffmpeg fonts-noto-core iproute2 libsrt1.5-gnutls mosquitto nftables \
    openssl systemd; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
done
if ((${#missing[@]})); then
    if ! command -v apt-get >/dev/null; then
        echo "Install these, then run .venv/bin/pytest: ${missing[*]}" >&2
        exit 1
    fi
    as_root=(env DEBIAN_FRONTEND=noninteractive)
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -qq -y --no-install-recommends "${missing[@]}"
fi

if [[ ! -x .tools/bin/mediamtx || ! -x .tools/bin/llama-server ]]; then
    conda=$(command -v micromamba mamba conda | head -n 1) || true
    if [[ -z $conda ]]; then
        echo "The tests take MediaMTX and llama.cpp from conda-forge: install micromamba first." >&2
        exit 1
    fi
    "$conda" create -q -y -p "$PWD/.tools" -c conda-forge mediamtx 'llama.cpp=*=cpu*'
fi
