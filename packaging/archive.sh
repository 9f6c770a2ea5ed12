#!/usr/bin/env bash
# Packs a built program with its manual, licences, man page and completions.
#
#   packaging/archive.sh PROGRAM PLATFORM [FOLDER]
#
# writes FOLDER/retrace-VERSION-PLATFORM.tar.gz, or .zip for a PROGRAM that ends in .exe.
# A PLATFORM of windows-* needs retrace-launcher.exe beside PROGRAM, and one of macos-* gets an application bundle.
set -euo pipefail

program=${1:?the built program, such as target/release/retrace}
platform=${2:?a name for the platform, such as linux-x86_64}
mkdir -p "${3:-target/dist}"
output=$(cd "${3:-target/dist}" && pwd)
root=$(cd "$(dirname "$0")/.." && pwd)

version=$("$program" --version | tr -d '\r')
version=${version##* }
name="retrace-$version-$platform"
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

case $platform in
linux*)
    install -Dm644 "$root/packaging/retrace.desktop" -t "$share/applications"
    install -Dm644 "$root/packaging/retrace.svg" -t "$share/icons/hicolor/scalable/apps"
    ;;
windows*)
    cp "$(dirname "$program")/retrace-launcher.exe" "$stage/Play retrace.exe"
    ;;
macos*)
    contents="$stage/retrace.app/Contents"
    mkdir -p "$contents"/{MacOS,Resources}
    mv "$stage/bin/retrace" "$contents/MacOS/"
    ln -s ../retrace.app/Contents/MacOS/retrace "$stage/bin/retrace"
    # The bundle gets moved by itself, and the notices must go with it.
    cp "$root/packaging/macos/retrace.icns" "$root/NOTICE.md" "$root"/LICENSE* "$contents/Resources/"
    sed "s/@VERSION@/$version/" "$root/packaging/macos/Info.plist" > "$contents/Info.plist"
    # With no signature at all, even one that names nobody, macOS calls a bundle damaged.
    if [[ $OSTYPE == darwin* ]]; then codesign --force --sign - "$stage/retrace.app"; fi
    ;;
esac

cd "$work"
if [[ $program == *.exe ]]; then
    7z a "$name.zip" "$name" > /dev/null
    mv -v "$name.zip" "$output/"
else
    tar -czf "$name.tar.gz" "$name"
    mv -v "$name.tar.gz" "$output/"
fi
