# Turns the --help of a program, or of its command `command`, into sections of a manual page.

function escape(text,    out, i, letter) {
    out = text ~ /^[.']/ ? "\\&" : ""
    for (i = 1; i <= length(text); i++) {
        letter = substr(text, i, 1)
        if (letter == "\\") letter = "\\e"
        else if (letter == "-") letter = "\\-"
        else if (letter == "'") letter = "\\(aq"
        else if (letter == "~") letter = "\\(ti"
        out = out letter
    }
    return out
}

function end_block() {
    if (block == "Examples") print ".EE"
    block = ""
}

/^Usage: / {
    print (command ? ".SH COMMAND: " toupper(command) : ".SH SYNOPSIS")
    print "\\fB" escape(substr($0, 8)) "\\fR"
    if (!command) {
        print ".SH DESCRIPTION"
        after_heading = 1
    }
    next
}

/^$/ { end_block(); next }

/^[A-Z][a-z]*:$/ {
    block = substr($0, 1, length($0) - 1)
    print ".SS " block
    if (block == "Examples") print ".EX"
    next
}

block == "Examples" { print escape(substr($0, 3)); next }

# A term and its meaning are two spaces apart, or one when the term fills its column.
block != "" && block != "text" && /^  [^ ]/ {
    line = substr($0, 3)
    if (match(line, /  +/)) term = substr(line, 1, RSTART - 1)
    else if (match(line, / [A-Z][a-z]/)) term = substr(line, 1, RSTART - 1)
    else term = line
    print ".TP\n\\fB" escape(term) "\\fR"
    line = substr(line, length(term) + 1)
    sub(/^ +/, "", line)
    if (line != "") print escape(line)
    next
}

{
    if (block == "") {
        if (!after_heading) print ".PP"
        after_heading = 0
        block = "text"
    }
    sub(/^ +/, "")
    print escape($0)
}

END { end_block() }
