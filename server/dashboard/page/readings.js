// From the server's running totals to what happened between two readings of them.

/** @typedef {import("./api.js").Histogram} Histogram */

/**
 * The bound of the bucket that holds the 99th percentile; NaN if there were no ticks.
 * @param {Histogram} before
 * @param {Histogram} after
 */
function slowSeconds(before, after) {
  const total = after.count - before.count;
  let seen = 0;
  for (const [bucket, bound] of after.bounds_seconds.entries()) {
    seen += after.counts[bucket] - before.counts[bucket];
    if (seen >= 0.99 * total) {
      return total > 0 ? bound : NaN;
    }
  }
  return Infinity;
}

/**
 * @param {import("./api.js").Server} before
 * @param {import("./api.js").Server} after
 */
export function ratesBetween(before, after) {
  const seconds = after.uptime_seconds - before.uptime_seconds;
  const [early, late] = [before.tick_time, after.tick_time];
  return {
    meanMs: (1000 * (late.sum_seconds - early.sum_seconds)) / (late.count - early.count),
    slowMs: 1000 * slowSeconds(early, late),
    sent: (after.totals.bytes_out - before.totals.bytes_out) / seconds,
    received: (after.totals.bytes_in - before.totals.bytes_in) / seconds,
  };
}
