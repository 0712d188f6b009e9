# Draws scale.sh's table as SVG: a panel for each of three columns, against the number of matches.
$1 ~ /^[0-9]+$/ {
    count++
    for (column = 1; column <= NF; column++) cells[count, column] = $column
}

function text(x, y, words, style) {
    printf "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"middle\" %s>%s</text>\n", x, y, style, words
}

# Its scale starts at zero, and each point is labelled with its value.
function panel(left, column, title, format,    row, top, x, y, points) {
    for (row = 1; row <= count; row++) if (cells[row, column] > top) top = cells[row, column]
    text(left + 130, 24, title, "font-weight=\"bold\"")
    printf "<path d=\"M%d 44V180h236\" fill=\"none\" stroke=\"#999\"/>\n", left + 12
    text(left + 4, 184, 0, "fill=\"#666\"")
    for (row = 1; row <= count; row++) {
        x = left + 12 + 216 * cells[row, 1] / cells[count, 1]
        y = 180 - 116 * cells[row, column] / (top ? top : 1)
        points = points sprintf("%.1f,%.1f ", x, y)
        printf "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"4\" fill=\"#2563eb\"/>\n", x, y
        text(x, y - 10, sprintf(format, cells[row, column]))
        text(x, 197, cells[row, 1], "fill=\"#666\"")
    }
    printf "<polyline points=\"%s\" fill=\"none\" stroke=\"#2563eb\" stroke-width=\"2\"/>\n", points
    text(left + 130, 216, "matches of 8 on one worker", "fill=\"#666\"")
}

END {
    printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"840\" height=\"230\""
    print " viewBox=\"0 0 840 230\" font-family=\"sans-serif\" font-size=\"13\">"
    print "<rect width=\"840\" height=\"230\" fill=\"#fff\"/>"
    panel(10, 3, "CPU, ms per match-second", "%.2f")
    panel(290, 4, "Memory for each match, KiB", "%d")
    panel(570, 5, "Ticks begun on time, %", "%.1f")
    print "</svg>"
}
