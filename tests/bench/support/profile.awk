# Sorts perf's samples into rows. It reads addr2line's sources for each address of the server,
# innermost first, and then the samples' stacks.

# The first row whose pattern matches a source file, a library or a function takes the sample.
function add_row(name, pattern) {
    names[++row_count] = name
    patterns[row_count] = pattern
    return row_count
}

BEGIN {
    RECEIVE = add_row("Kernel: receiving")
    SEND = add_row("Kernel: sending")
    KERNEL = add_row("Kernel: waking and the rest")
    add_row("Cipher", "libsodium|protocol/link/(cipher|chacha|poly)")
    add_row("ENet and the link", "libenet|protocol/link/")
    add_row("Physics", "shared/physics/|^rotation_")
    add_row("Copying to nodes", "server/sim/(physics_step|body)")
    add_row("Prediction", "server/guide/|protocol/prediction")
    add_row("Replication", "server/replicate/|server/sim/(observe|forecast)|" \
        "protocol/(replica|snapshot)|^writer_|^track_")
    add_row("Rules and input", "^lua|liblua|libmsgpack|server/(rules|sandbox|match|sim)/|/input_|" \
        "shared/motion/drive|shared/base/(reader|value_count)")
    REST = add_row("The rest")
}

function row_of(place,    row) {
    for (row = 1; row <= row_count; row++) if (patterns[row] && place ~ patterns[row]) return row
    return 0
}

function end_sample() {
    if (depth) {
        counts[sample_row]++
        functions[sample_row, leaf]++
        samples++
    }
    depth = 0
}

# A helper that was inlined, such as a vector's sum, belongs to the code that uses it.
NR == FNR {
    if (/^0x/) {
        address = $0
        sub(/^0x0*/, "", address)
    } else if (!rows[address]) {
        rows[address] = row_of($0)
    }
    next
}

NF == 0 { end_sample(); next }

depth++ == 0 {
    leaf = $2
    sample_row = $NF ~ /kernel/ ? KERNEL : $NF ~ /juggler-server\)$/ ? rows[$1] : row_of($NF)
    sample_row = sample_row ? sample_row : row_of(leaf) ? row_of(leaf) : REST
}

sample_row == KERNEL && $2 ~ /sys_recvm+sg/ { sample_row = RECEIVE }
sample_row == KERNEL && $2 ~ /sys_sendm+sg/ { sample_row = SEND }

function print_functions(row,    key, parts, sort) {
    sort = "sort -rn | head -n 8"
    fflush()
    for (key in functions) {
        split(key, parts, SUBSEP)
        if (parts[1] == row) printf "%9.1f%%  %s\n", 100 * functions[key] / samples, parts[2] | sort
    }
    close(sort)
}

END {
    end_sample()
    if (!samples) {
        print "bench: perf took no samples" >"/dev/stderr"
        exit 1
    }
    printf "%-30s %6s %6s\n", "", "ms", "%"
    for (row = 1; row <= row_count; row++) {
        share = counts[row] / samples
        printf "%-30s %6.2f %6.1f\n", names[row], total_ms * share, 100 * share
        if (detail) print_functions(row)
    }
    printf "%-30s %6.2f %6.1f  (%d samples)\n", "In all", total_ms, 100, samples
}
