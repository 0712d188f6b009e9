// A match's bodies, as outlines.
import { colour, freshCanvas } from "./dom.js";

/**
 * @typedef {import("./api.js").Plan} Plan
 * @typedef {import("./api.js").Outline} Outline
 * @typedef {{left: number, right: number, bottom: number, top: number}} Box
 */

const COLOURS = { static: "faint", sleeping: "green", dynamic: "blue" };
const MARGIN = 12;

/**
 * @param {Plan} plan
 * @param {Outline[]} outlines
 * @returns {Box} Around these and the game's screen.
 */
function boxAround(plan, outlines) {
  const box = { left: 0, right: plan.width, bottom: 0, top: plan.height };
  for (const { points, radius } of outlines) {
    for (let i = 0; i < points.length; i += 2) {
      box.left = Math.min(box.left, points[i] - radius);
      box.right = Math.max(box.right, points[i] + radius);
      box.bottom = Math.min(box.bottom, points[i + 1] - radius);
      box.top = Math.max(box.top, points[i + 1] + radius);
    }
  }
  return box;
}

/**
 * What to show: the screen and all that is fixed, so that one stray shot does not shrink the rest.
 * If much lies beyond that, the game's world is larger, and everything is shown.
 * @param {Plan} plan
 */
function chooseView(plan) {
  const box = boxAround(plan, plan.bodies.filter(({ state }) => state === "static"));
  const strays = plan.bodies.filter(
    ({ points: [x, y] }) => x < box.left || x > box.right || y < box.bottom || y > box.top,
  ).length;
  const isLarger = strays > plan.bodies.length / 3;
  return isLarger ? { box: boxAround(plan, plan.bodies), strays: 0 } : { box, strays };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Plan} plan
 * @returns {string} A caption.
 */
export function drawPlan(canvas, plan) {
  const { pen, width, height } = freshCanvas(canvas);
  const { box, strays } = chooseView(plan);
  const across = (width - 2 * MARGIN) / (box.right - box.left);
  const scale = Math.max(0, Math.min(across, (height - 2 * MARGIN) / (box.top - box.bottom)));
  /** @param {number} value */
  const x = (value) => width / 2 + (value - (box.left + box.right) / 2) * scale;
  /** @param {number} value A scene's y goes up. */
  const y = (value) => height / 2 - (value - (box.bottom + box.top) / 2) * scale;

  pen.strokeStyle = colour("line");
  pen.strokeRect(x(0), y(plan.height), plan.width * scale, plan.height * scale);
  pen.lineWidth = 1.5;
  for (const [state, name] of Object.entries(COLOURS)) {
    pen.beginPath();
    for (const { points, radius } of plan.bodies.filter((body) => body.state === state)) {
      const shownRadius = radius > 0 ? Math.max(1, radius * scale) : 0;
      pen.moveTo(x(points[0]) + shownRadius, y(points[1]));
      pen.arc(x(points[0]), y(points[1]), shownRadius, 0, 2 * Math.PI);
      for (let i = 2; i < points.length; i += 2) {
        pen.lineTo(x(points[i]), y(points[i + 1]));
      }
    }
    pen.strokeStyle = colour(name);
    pen.stroke();
  }
  return [
    `Tick ${plan.tick}`,
    `${plan.bodies.length} shape${plan.bodies.length === 1 ? "" : "s"}`,
    strays > 0 && `${strays} beyond the edge`,
    plan.cut && "more are left out",
  ].filter(Boolean).join(" · ");
}
