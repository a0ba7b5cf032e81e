#!/usr/bin/env bash
# Installs the programs that the tests start: from Debian, and from conda-forge into .tools.
# What cannot be installed is named, and its tests are skipped. With CI=true it is a failure.
set -euo pipefail
cd "$(dirname "$0")/.."

do_without() {
    echo "Tests that need a missing program will be skipped. $1" >&2
    [[ ${CI:-} != true ]] || exit 1
}

packages=(chromium coturn ffmpeg firefox-esr fonts-noto-core git iproute2 libsrt1.5-gnutls
    libxml-libxml-perl libxmltv-perl mosquitto nftables openssl systemd)
missing=()
for package in "${packages[@]}"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
done
as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo --non-interactive "${as_root[@]}")

if ! command -v apt-get >/dev/null; then
    do_without "Install your system's equivalents of: ${packages[*]}"
elif ((${#missing[@]})); then
    { "${as_root[@]}" apt-get update -qq &&
        "${as_root[@]}" apt-get install -qq -y --no-install-recommends "${missing[@]}"; } ||
        do_without "As root, run: apt-get install ${missing[*]}"
fi

if ! PATH=$PATH:.tools/bin type mediamtx llama-server >/dev/null 2>&1; then
    conda=$(command -v micromamba mamba conda | head -n 1) || true
    { [[ -n $conda ]] && "$conda" create -q -y -p "$PWD/.tools" -c conda-forge mediamtx 'llama.cpp=*=cpu*'; } ||
        do_without "Put mediamtx and llama-server on PATH, or install micromamba, which fetches them."
fi
