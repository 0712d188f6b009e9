# shellcheck shell=bash
# Debian's libraries for another processor, unpacked into a folder. apt is given lists and a cache
# of its own there, so the system learns of no foreign architecture and installs nothing.

# make_sysroot FOLDER ARCHITECTURE PACKAGES...
make_sysroot() {
    local root=$1 architecture=$2 apt=$1/apt package link
    shift 2
    [[ ! -f $root/packages || $(<"$root/packages") != "$*" ]] || return 0
    echo "dev: unpacking $architecture libraries into $root" >&2
    rm -rf "$root"
    mkdir -p "$apt"/{lists,archives}/partial
    touch "$apt/status"
    local options=(-qq -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
        -o "Dir::State=$apt" -o "Dir::State::status=$apt/status" -o "Dir::Cache=$apt"
        -o "APT::Sandbox::User=$(id -un)")
    apt-get "${options[@]}" update >&2 || echo "dev: using the package lists that came" >&2
    apt-get "${options[@]}" install -y --download-only --no-install-recommends "$@" >&2 ||
        fail "could not download these packages for $architecture: $*"
    for package in "$apt"/archives/*.deb; do
        dpkg-deb --extract "$package" "$root"
    done
    # An absolute link would lead out to this system's own libraries.
    while IFS= read -r -d '' link; do
        ln -sfn "$root$(readlink "$link")" "$link"
    done < <(find "$root" -type l -lname '/*' -print0)
    rm -r "$apt"
    echo "$*" >"$root/packages"
}
