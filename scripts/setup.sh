# shellcheck shell=bash disable=SC2034 # The lists of packages are for the scripts that source this.
# Shared by the other scripts: installs what is missing on Debian or Ubuntu, and puts Rust on the path.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(ca-certificates curl gcc libc6-dev pkg-config libasound2-dev libudev-dev)
window_packages=(libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0 libvulkan1 mesa-vulkan-drivers)

install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so no system packages are installed. See README.md." >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Whether the cargo on the path is at least version $1.
has_rust() {
    local found
    found=$(cargo --version 2>/dev/null | cut -d ' ' -f 2) && printf '%s\n' "$1" "$found" | sort --check=quiet -V
}

install_rust() {
    local wanted
    wanted=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml")
    has_rust "$wanted" && return
    PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
    has_rust "$wanted" && return
    echo "Installing Rust $wanted with rustup" >&2
    if ! command -v rustup >/dev/null; then
        curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs |
            sh -s -- -y --no-modify-path --default-toolchain none
    fi
    rustup toolchain install "$wanted" --profile minimal --component clippy,rustfmt
    export RUSTUP_TOOLCHAIN=$wanted
}

# Where cargo puts what it builds, which its settings may move.
target_folder() {
    cargo metadata --no-deps --format-version 1 --manifest-path "$root/Cargo.toml" |
        sed 's/.*"target_directory":"\([^"]*\)".*/\1/'
}

# Whether the rustc on the path has the standard library of each target named.
has_targets() {
    local target
    for target in "$@"; do
        compgen -G "$(rustc --print target-libdir --target "$target")/libstd-*" >/dev/null || return
    done
}

# Puts a Rust on the path that compiles for each target named. Call it after `install_rust`.
# Where rustup cannot add them, that is conda-forge's Rust, so use a subshell to keep the usual one.
install_targets() {
    has_targets "$@" && return
    command -v rustup >/dev/null && rustup target add "$@" >&2 && has_targets "$@" && return
    if ! command -v micromamba >/dev/null; then
        echo "Rust lacks a standard library for $*, and neither rustup nor micromamba could add it." >&2
        return 1
    fi
    local version=1.96.0 action=create target packages=()
    local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/retrace-rust-$version
    PATH=$prefix/bin:$PATH
    has_targets "$@" && return
    echo "Installing Rust $version for $* from conda-forge in $prefix" >&2
    [[ -d $prefix/conda-meta ]] && action=install
    for target in "$@"; do packages+=("rust-std-$target=$version"); done
    micromamba "$action" --yes --prefix "$prefix" --channel conda-forge "rust=$version" "${packages[@]}" >&2
    hash -r
    has_targets "$@"
}
