// Lines over the last few minutes, with now at the right.
import { colour, freshCanvas } from "./dom.js";

/** @typedef {{seconds: number, values: number[]}} Point NaN is a gap in its line. */

export const LONGEST_SECONDS = 300;
const SPANS_SECONDS = [30, 60, 120, LONGEST_SECONDS];
const COLOURS = ["blue", "amber"];
const MARGIN = { left: 64, right: 4, top: 8, bottom: 20 };

/**
 * The least round number that is no less than `value`, and has a round half.
 * @param {number} value
 */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 3, 4, 6, 8].find((step) => step * power >= value) ?? 10);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Point[]} points Oldest first.
 * @param {(value: number) => string} label
 * @param {number} leastTop So that next to nothing looks like it.
 */
export function drawPlot(canvas, points, label, leastTop) {
  const { pen, width, height } = freshCanvas(canvas);
  const now = points[points.length - 1]?.seconds ?? 0;
  const span = SPANS_SECONDS.find((s) => s >= now - (points[0]?.seconds ?? 0)) ?? LONGEST_SECONDS;
  const values = points.flatMap((point) => point.values).filter(Number.isFinite);
  const top = roundUp(Math.max(leastTop, ...values));
  const right = width - MARGIN.right;
  const bottom = height - MARGIN.bottom;
  /** @param {number} seconds */
  const x = (seconds) => right - ((now - seconds) / span) * (right - MARGIN.left);
  /** @param {number} value */
  const y = (value) => bottom - (value / top) * (bottom - MARGIN.top);

  pen.textAlign = "right";
  for (const level of [0, top / 2, top]) {
    pen.fillStyle = colour("line");
    pen.fillRect(MARGIN.left, Math.round(y(level)), right - MARGIN.left, 1);
    pen.fillStyle = colour("faint");
    pen.fillText(label(level), MARGIN.left - 8, y(level) + 4);
  }
  pen.fillText("now", right, height - 4);
  pen.textAlign = "left";
  pen.fillText(span > 60 ? `${span / 60} min ago` : `${span} s ago`, MARGIN.left, height - 4);

  pen.lineWidth = 2;
  COLOURS.forEach((name, line) => {
    pen.beginPath();
    points.forEach((point, index) => {
      const joined = Number.isFinite(points[index - 1]?.values[line]);
      pen[joined ? "lineTo" : "moveTo"](x(point.seconds), y(point.values[line]));
    });
    pen.strokeStyle = colour(name);
    pen.stroke();
  });
}
