# shellcheck shell=bash
# What scripts/run, scripts/test and .ci/run share: installing Debian packages, and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Installs what is missing from the named sections of packages.txt, saying which.
need() {
    local section package wanted=() missing=() sudo=()
    for section in "$@"; do
        for package in $(sed -n "s/^$section://p" "$root/scripts/packages.txt" | xargs); do
            wanted+=("$package")
        done
    done
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian, so nothing is installed. The equivalents of these are needed: ${wanted[*]}" >&2
        return
    fi
    for package in "${wanted[@]}"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing: ${missing[*]}" >&2
    ((EUID == 0)) || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq >&2
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >/dev/null
}

# build FOLDER TARGET [CMAKE OPTION]...
# The compiler's output is shown only if it fails.
build() {
    local folder=$1 target=$2 log generator=()
    shift 2
    [[ -e $folder/CMakeCache.txt ]] || generator=(-G Ninja)
    echo "Building $target in ${folder#"$root"/}" >&2
    log=$(cmake -S "$root" -B "$folder" "${generator[@]}" "$@" 2>&1 &&
        cmake --build "$folder" --parallel "$(nproc)" --target "$target" 2>&1) || {
        echo "$log" >&2
        return 1
    }
}
