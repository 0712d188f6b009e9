#!/usr/bin/env bash
# `cmake --install` gives a tree that works wherever it is put, with true manual pages.
# shellcheck source=tests/packaging/common.sh
source tests/packaging/common.sh
prefix="$scratch/Mes jeux préférés"

the_server_component_has_no_client() {
    cmake --install "$build" --component server --prefix "$scratch/first" >/dev/null
    [[ $(cd "$scratch/first/bin" && echo *) == "juggler-load juggler-server" ]] ||
        fail "the server's component has other programs"
    diff -r -x '.*' games "$scratch/first/share/juggler/games"
}

a_moved_tree_plays_through_a_link() {
    cmake --install "$build" --component client --prefix "$scratch/first" >/dev/null
    mv "$scratch/first" "$prefix"
    ln -s "$prefix/bin/juggler" "$scratch/link"
    assert_plays "$scratch/link"
}

the_games_are_the_installed_ones() {
    local said
    rm -r "$prefix/share/juggler/games/arena"
    ! said=$("$prefix/bin/juggler-server" run arena --ticks 1 2>&1) || fail "it ran another arena"
    assert_contains "$said" "spaceship"
}

# assert_page_has PAGE HELP: every line of HELP, but for its spaces and a heading's colon.
assert_page_has() {
    local line
    while read -r line; do
        line=${line#Usage:}
        line=${line%:}
        [[ $1 == *"${line// /}"* ]] || fail "a manual page lacks: $line"
    done <<<"$2"
}

commands_of() {
    "$1" --help | awk '/^$/ { listed = 0 } listed { print $1 } /^Commands/ { listed = 1 }'
}

the_manual_pages_say_all_that_help_does() {
    local program file page command
    for program in "$prefix"/bin/*; do
        file=$prefix/share/man/man1/${program##*/}.1
        mandoc -T lint -W warning "$file"
        page=$(mandoc -T ascii "$file" | sed 's/.\x08//g' | tr -d ' \n')
        assert_page_has "$page" "$("$program" --help)"
        for command in $(commands_of "$program"); do
            assert_page_has "$page" "$("$program" "$command" --help)"
        done
    done
}

the_desktop_entry_names_what_is_installed() {
    local entry=$prefix/share/applications/juggler.desktop
    desktop-file-validate "$entry"
    [[ -x $prefix/bin/$(sed -n 's/^Exec=//p' "$entry") ]] || fail "the entry has no program"
    [[ -s $prefix/share/icons/hicolor/scalable/apps/$(sed -n 's/^Icon=//p' "$entry").svg ]] ||
        fail "the entry has no icon"
}

the_server_component_has_no_client
a_moved_tree_plays_through_a_link
the_games_are_the_installed_ones
the_manual_pages_say_all_that_help_does
the_desktop_entry_names_what_is_installed
