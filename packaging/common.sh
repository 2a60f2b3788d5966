# Shared by packaging/run, tests/run and .ci/run. Sourced, not run.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# GCC 16 and CMake 4.4 are newer than Debian's, and must be on the path already.
build_packages=(ninja-build lld pkg-config dpkg-dev file libgl-dev libqt6opengl6-dev qt6-base-dev qt6-svg-dev qt6-charts-dev
    qt6-qpa-plugins qtkeychain-qt6-dev libsqlite3-dev libprotozero-dev libpq-dev libqt6sql6-mysql libboost1.81-dev
    libcli11-dev libcsv-dev libcurl4-openssl-dev libjemalloc-dev libsimdjson-dev libsodium-dev libspdlog-dev libxlsxwriter-dev
    libtomlplusplus-dev libqpid-proton-cpp12-dev librdkafka-dev libssl-dev zlib1g-dev ca-certificates tzdata fonts-inter fonts-dejavu-core)

install_missing() {
    local package missing=() as_root=()
    for package in "$@"; do
        [ "$(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing ${missing[*]}" >&2
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

build_folder=$root/build${REDRIVE_SANITIZE:+-sanitize}

# Builds the named targets, or everything. Progress goes to standard error.
build() {
    local strict=OFF
    [ -z "${CI:-}" ] || strict=ON
    if ! grep -qsx "REDRIVE_WERROR:BOOL=$strict" "$build_folder/CMakeCache.txt" || [ ! -f "$build_folder/build.ninja" ]; then
        cmake -S "$root" -B "$build_folder" -G Ninja -DREDRIVE_WERROR=$strict -DREDRIVE_SANITIZE="${REDRIVE_SANITIZE:+ON}" \
            -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld >&2
    fi
    cmake --build "$build_folder" --parallel "$(nproc)" ${1:+--target "$@"} >&2
}
