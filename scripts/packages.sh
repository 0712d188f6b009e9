# shellcheck shell=bash
# The Debian packages that each verb of ./dev needs, and their installation.
# shellcheck disable=SC2034 # ./dev reads these lists.

SERVER_LIBRARIES=(libc6-dev libenet-dev libuv1-dev libmsgpack-dev liblua5.4-dev libsodium-dev
    libjansson-dev libexpat1-dev libstb-dev zlib1g-dev libzstd-dev libmicrohttpd-dev libsqlite3-dev
    libcurl4-openssl-dev)
# Without make, gcc does its link-time optimisation on one core.
BUILD_PACKAGES=(gcc make cmake ninja-build pkg-config "${SERVER_LIBRARIES[@]}"
    libsdl2-dev libsdl2-image-dev libsdl2-mixer-dev libsdl2-ttf-dev fonts-dejavu-core)
PACKAGING_PACKAGES=(dpkg-dev)
TEST_PACKAGES=("${PACKAGING_PACKAGES[@]}" mandoc desktop-file-utils
    libcmocka-dev mold xvfb xdotool iproute2 python3-enet python3-msgpack python3-nacl
    python3-jwt python3-cryptography python3-yaml chromium chromium-driver systemd docker-compose)
LINT_PACKAGES=(git clang-format clang-tidy lua-check shellcheck flake8 mypy node-typescript)
BENCH_PACKAGES=(g++ libchipmunk-dev libbox2d-dev)
HASH_PACKAGES=(clang)
FUZZ_PACKAGES=(clang libclang-rt-dev llvm libcmocka-dev mold)
SOAK_PACKAGES=(python3 libcmocka-dev mold)
CROSS_PACKAGES=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user)

# Installs those of the given packages that are missing.
need_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "dev: this is not Debian, so nothing is installed for you. If the build fails," \
            "install what your system calls these packages: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null ||
            fail "there is no sudo here; as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    echo "dev: installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2 || echo "dev: using the package lists at hand" >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 ||
        fail "could not install ${missing[*]}; install them and try again"
}

# need_unpacked PACKAGE PROGRAM: puts a package's programs on the PATH without installing it, which
# would also start its service.
need_unpacked() {
    local root=$PWD/build/unpacked/$1
    PATH=$PATH:$root/usr/bin
    if command -v "$2" >/dev/null || ! command -v apt-get >/dev/null; then
        return 0
    fi
    echo "dev: unpacking $1 into $root" >&2
    mkdir -p "$root"
    (cd "$root" && apt-get download -qq -o "APT::Sandbox::User=$(id -un)" "$1" >&2 &&
        dpkg-deb --extract "$1"_*.deb . && rm "$1"_*.deb) ||
        fail "could not download $1; run apt-get update, and try again"
}
