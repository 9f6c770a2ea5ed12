#!/usr/bin/env bash
# Packs a built program with its manual, licences, man page and completions.
#
#   packaging/archive.sh PROGRAM PLATFORM [FOLDER]
#
# writes FOLDER/retrace-VERSION-PLATFORM.tar.gz, or .zip for a PROGRAM that ends in .exe.
set -euo pipefail

program=${1:?the built program, such as target/release/retrace}
platform=${2:?a name for the platform, such as linux-x86_64}
mkdir -p "${3:-target/dist}"
output=$(cd "${3:-target/dist}" && pwd)
root=$(cd "$(dirname "$0")/.." && pwd)

version=$("$program" --version | tr -d '\r')
name="retrace-${version##* }-$platform"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
stage="$work/$name"
share="$stage/share"

mkdir -p "$stage/bin" "$share"/{man/man1,bash-completion/completions,zsh/site-functions,fish/vendor_completions.d}
cp "$program" "$stage/bin/"
# The OPL core is under the LGPL, so no archive may go out without NOTICE.md.
cp -R "$root"/{README.md,NOTICE.md,docs} "$root"/LICENSE* "$stage/"
"$program" shell man > "$share/man/man1/retrace.1"
"$program" shell completions bash > "$share/bash-completion/completions/retrace"
"$program" shell completions zsh > "$share/zsh/site-functions/_retrace"
"$program" shell completions fish > "$share/fish/vendor_completions.d/retrace.fish"
"$program" shell completions powershell > "$share/retrace.ps1"

if [[ $platform == linux* ]]; then
    install -Dm644 "$root/packaging/retrace.desktop" -t "$share/applications"
    install -Dm644 "$root/packaging/retrace.svg" -t "$share/icons/hicolor/scalable/apps"
fi

cd "$work"
if [[ $program == *.exe ]]; then
    7z a "$name.zip" "$name" > /dev/null
    mv -v "$name.zip" "$output/"
else
    tar -czf "$name.tar.gz" "$name"
    mv -v "$name.tar.gz" "$output/"
fi
