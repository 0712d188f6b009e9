# shellcheck shell=bash
# Makes Debian packages of what `cmake --install` copies, with the files in packaging/debian/.

# The commit's time follows the version, so that apt takes a later build for an upgrade.
debian_version() {
    local name_and_version
    name_and_version=$("$1/bin/juggler-server" --version)
    echo "${name_and_version##* }+$(date -u -d "@$SOURCE_DATE_EPOCH" +%Y%m%d.%H%M%S)"
}

# stage_documents ROOT PACKAGE
stage_documents() {
    local folder=$1/usr/share/doc/$2
    mkdir -p "$folder"
    cp LICENSE "$folder/copyright"
    printf '%s (%s) unstable; urgency=medium\n\n  * Built from source.\n\n -- %s  %s\n' \
        juggler "$version" "$maintainer" "$(date -u -R -d "@$SOURCE_DATE_EPOCH")" |
        gzip -9n >"$folder/changelog.gz"
    gzip -9n "$1"/usr/share/man/man1/*
}

# What only the server's package has. The client's depends on it.
stage_server() {
    local documents=$1/usr/share/doc/juggler-server script
    cat packaging/debian/lua-notice >>"$documents/copyright"
    cp -r docs "$documents/manual"
    cp -r deploy "$documents/deploy" # Where the manual's links lead.
    install -D -m 644 -t "$1/lib/systemd/system" deploy/systemd/juggler-server.service
    for script in postinst prerm postrm; do
        install -D -m 755 "packaging/debian/$script.sh" "$1/DEBIAN/$script"
    done
}

# library_dependencies ROOT: the packages that hold what its programs link, as dpkg knows them.
library_dependencies() (
    cd "$1/.." || exit
    mkdir -p debian
    touch debian/control # dpkg-shlibdeps wants one, and needs nothing from it.
    dpkg-shlibdeps -O --warnings=0 "$1"/usr/bin/* | sed 's/^shlibs:Depends=//'
)

# stage_control ROOT PACKAGE
stage_control() {
    local control libraries lua size
    mkdir -p "$1/DEBIAN" # dpkg-shlibdeps knows a package's root by it.
    libraries=$(library_dependencies "$1")
    lua=$(dpkg-query -W -f '${source:Package} (= ${source:Version})' "liblua5.4-dev:$architecture")
    size=$(du -sk --apparent-size "$1" | cut -f 1)
    control=$(<"packaging/debian/$2.control")
    control=${control//@VERSION@/"$version"}
    control=${control//@ARCHITECTURE@/"$architecture"}
    control=${control//@MAINTAINER@/"$maintainer"}
    control=${control//@SIZE@/"$size"}
    control=${control//@LIBRARIES@/"$libraries"}
    control=${control//@LUA@/"$lua"}
    echo "$control" >"$1/DEBIAN/control"
    (cd "$1" && find . -path ./DEBIAN -prune -o -type f -printf '%P\0' | LC_ALL=C sort -z |
        xargs -0 md5sum >DEBIAN/md5sums)
}

# make_package BUILD OUT COMPONENT PACKAGE
make_package() {
    local root=$2/stage/$4 file=$2/${4}_${version}_$architecture.deb
    DESTDIR=$root cmake --install "$1" --component "$3" --prefix /usr >/dev/null
    strip --remove-section=.comment --remove-section=.note "$root"/usr/bin/*
    stage_documents "$root" "$4"
    [[ $3 != server ]] || stage_server "$root"
    stage_control "$root" "$4"
    chmod -R u=rwX,go=rX,a-s "$root"
    dpkg-deb --root-owner-group --build "$root" "$file" >/dev/null
    echo "$file"
}

# make_packages BUILD OUT: packs the programs built in BUILD, and prints each package's path.
# Packages of an earlier run are removed, so that OUT/*.deb can be installed together.
make_packages() {
    local committed out version architecture maintainer
    committed=$(git log -1 --format=%ct 2>/dev/null || date +%s)
    local -x SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$committed}
    out=$(realpath -m "$2")
    version=$(debian_version "$1")
    architecture=$(dpkg --print-architecture)
    maintainer="${DEBFULLNAME:-The Juggler authors} <${DEBEMAIL:-authors@juggler.invalid}>"
    rm -rf "$out/stage" "$out"/juggler{,-server}_*.deb
    make_package "$1" "$out" server juggler-server
    make_package "$1" "$out" client juggler
    rm -rf "$out/stage"
}
