// Numbers as people read them.

/** @param {number} value */
function short(value) {
  return Number.isFinite(value) ? String(Number(value.toPrecision(3))) : "–";
}

/** @param {number} value */
export function count(value) {
  return value.toLocaleString("en");
}

/** @param {number} value */
export function milliseconds(value) {
  return `${short(value)} ms`;
}

/** @param {number} value */
export function bytes(value) {
  const power = [1e3, 1e6, 1e9].filter((step) => value >= step).length;
  return `${short(value / 1000 ** power)} ${["B", "kB", "MB", "GB"][power]}`;
}

/** @param {number} seconds */
export function duration(seconds) {
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (hours >= 24) {
    return `${Math.floor(hours / 24)} d ${hours % 24} h`;
  }
  if (hours > 0) {
    return `${hours} h ${minutes % 60} min`;
  }
  return minutes > 0 ? `${minutes} min` : `${Math.floor(seconds)} s`;
}
