# shellcheck shell=bash
# Checks that includes point one way. The linker cannot: it never sees a type or an inline function.

# Prints "FILE HEADER" for each of the product's includes of a header in another folder.
foreign_includes() {
    grep -ro --include='*.[ch]' '^#include "[^"]*/[^"]*' shared protocol server client |
        awk -F ':#include "' '{
            from = $1; to = $2
            sub(/\/[^\/]*$/, "", from); sub(/\/[^\/]*$/, "", to)
            if (from != to) print $1, $2
        }'
}

# Reads those lines, and prints each that breaks a rule of docs/architecture.md.
misplaced_includes() {
    awk 'BEGIN { level["shared"] = 1; level["protocol"] = 2; level["server"] = level["client"] = 3 }
    {
        split($1, from, "/"); split($2, to, "/")
        folder = $2; sub(/[^\/]*$/, "", folder)
        if (from[1] != to[1] && !(to[1] in level && level[to[1]] < level[from[1]]))
            print $1 " includes " $2 ", but " from[1] "/ may not use " to[1] "/"
        else if ($2 ~ /[\/_](parts|private|internal|state)\.h$/ && index($1, folder) != 1)
            print $1 " includes " $2 ", which is private to its folder"
    }'
}

check_includes() {
    local includes faults
    includes=$(foreign_includes)
    faults=$(misplaced_includes <<<"$includes")
    [[ -z $faults ]] || fail "$faults"
    # shared/sheets is built as a part of shared/content.
    sed -E 's,/[^/ ]*( |$),\1,g; s,shared/sheets,shared/content,g' <<<"$includes" | tsort >/dev/null ||
        fail "the folders above include each other; move what they share to the lowest"
}
