#!/bin/sh
# manual.sh PROGRAM: prints a manual page. All that it says of commands and flags comes from the
# program's --help, so the two cannot differ. manual/NAME.roff adds what --help leaves out; its
# first line is the page's summary.
set -eu
program=$1
name=$(basename "$program")
here=$(dirname "$0")
notes=$here/manual/$name.roff

# to_roff TEXT [COMMAND]
to_roff() {
    printf '%s\n' "$1" | awk -v command="${2:-}" -f "$here/manual/help.awk"
}

help=$("$program" --help)
version=$("$program" --version)
day=$(date -u +%F ${SOURCE_DATE_EPOCH:+-d "@$SOURCE_DATE_EPOCH"})
title=$(echo "$name" | tr '[:lower:]' '[:upper:]')

printf '.TH %s 1 %s "%s" "Juggler"\n.nh\n.ad l\n' "$title" "$day" "$version"
printf '.SH NAME\n%s \\- %s\n' "$name" "$(head -n 1 "$notes")"
to_roff "$help"
for command in $(printf '%s\n' "$help" | sed -n '/^Commands:/,/^$/s/^  \([a-z][^ ]*\).*/\1/p'); do
    help=$("$program" "$command" --help)
    to_roff "$help" "$command"
done
tail -n +2 "$notes"
cat "$here/manual/common.roff"
