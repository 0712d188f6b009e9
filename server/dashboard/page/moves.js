// Moving one match, or all of them, to another server or worker.
import { change } from "./changes.js";
import { ask, element, typed, write } from "./dom.js";

/**
 * Offers the server's workers as places to go, if it has more than one.
 * @param {number} workers
 */
export function offerWorkers(workers) {
  const place = typed("move-place", HTMLSelectElement);
  const numbers = [...Array(workers > 1 ? workers : 0).keys()];
  if (place.length !== numbers.length + 1) {
    const options = numbers.map((worker) => new Option(`Worker ${worker}`, String(worker)));
    place.replaceChildren(new Option("Another server", ""), ...options);
  }
}

/**
 * The body of the request, or null if the operator gives up.
 * @param {string} title
 */
async function askWhere(title) {
  const place = typed("move-place", HTMLSelectElement);
  const target = typed("move-target", HTMLInputElement);
  const fit = () => (target.disabled = place.value !== "");
  place.onchange = fit;
  fit();
  write(element("move-title"), title);
  if (!(await ask("move-dialog"))) {
    return null;
  }
  return place.value === "" ? { target: target.value.trim() } : { worker: Number(place.value) };
}

/**
 * Resolves to whether it has left this server.
 * @param {string} id
 */
export async function moveMatch(id) {
  const where = await askWhere(`Move match ${id}`);
  const moved = where && (await change("POST", `matches/${id}/move`, `Moved match ${id}.`, where));
  return Boolean(moved && where?.target);
}

export async function moveAll() {
  const where = await askWhere("Move every match");
  if (where) {
    await change("POST", "move", "The matches are on their way.", where);
  }
}
