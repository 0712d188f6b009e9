// The server's JSON API (docs/api.md), and the token that goes with each request.

/**
 * @typedef {{bounds_seconds: number[], counts: number[], count: number, sum_seconds: number}}
 *   Histogram
 * @typedef {{name: string, title: string, max_players: number}} Game
 * @typedef {{ticks_dropped: number, rule_errors: number, bytes_in: number, bytes_out: number}}
 *   Totals
 * @typedef {{name: string, version: string, uptime_seconds: number, workers: number, load: number,
 *   healthy: boolean, full: boolean, overloaded: boolean, draining: boolean, drained: boolean,
 *   stopping: boolean, matches: number, max_matches: number, clients: number, bans: number,
 *   match_bytes: number, games: Game[], totals: Totals, tick_time: Histogram,
 *   storage: {failing: boolean}}} Server
 * @typedef {{id: number, game: string, tick: number, players: number, max_players: number,
 *   bots: number, nodes: number, worker: number, state: string, code: string | null}} Match
 * @typedef {{id: number, name: string, bot: boolean, spectator: boolean, connected: boolean,
 *   address: string | null, key: string | null, ping_ms: number | null}} Member
 * @typedef {Match & {memory_bytes: number, members: Member[]}} MatchDetail
 * @typedef {{id: number, name: string, reason: string, address: string | null}} Ban
 * @typedef {{state: "static" | "dynamic" | "sleeping", radius: number, points: number[]}} Outline
 * @typedef {{tick: number, width: number, height: number, cut: boolean, bodies: Outline[]}} Plan
 */

const TOKEN_KEY = "juggler-token";
const PATIENCE_MS = 12000; // Longer than a move may take.

export class ApiError extends Error {
  /**
   * @param {number} status Zero if there was no answer.
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * Throws again what is a bug of ours, rather than the server's answer.
 * @param {unknown} error
 */
export function asApiError(error) {
  if (error instanceof ApiError) {
    return error;
  }
  throw error;
}

export function keptToken() {
  return sessionStorage.getItem(TOKEN_KEY) ?? "";
}

/** @param {string} token Empty to forget it. */
export function keepToken(token) {
  sessionStorage.setItem(TOKEN_KEY, token);
}

/**
 * @param {"GET" | "POST" | "DELETE"} method
 * @param {string} route What follows /api/.
 * @param {{body?: object, token?: string}} options
 * @returns {Promise<any>} Rejects with an ApiError.
 */
export async function call(method, route, { body, token = keptToken() } = {}) {
  const headers = new Headers(body ? { "Content-Type": "application/json" } : {});
  if (token) {
    // A header is bytes, and throws at any character that is not one.
    const bytes = Array.from(new TextEncoder().encode(token), (byte) => String.fromCharCode(byte));
    headers.set("Authorization", `Bearer ${bytes.join("")}`);
  }
  const impatience = new AbortController();
  const timer = setTimeout(() => impatience.abort(), PATIENCE_MS);
  let response, answer;
  try {
    // Relative, so that a proxy may put the page under a path.
    response = await fetch(`api/${route}`, {
      method,
      headers,
      body: JSON.stringify(body),
      cache: "no-store",
      signal: impatience.signal,
    });
    answer = await response.json();
  } catch {
    const what = response ? `gave no JSON, with status ${response.status}` : "does not answer";
    throw new ApiError(response?.status ?? 0, `The server ${what}.`);
  } finally {
    clearTimeout(timer);
  }
  if (!response.ok) {
    throw new ApiError(response.status, answer.error);
  }
  return answer;
}

/**
 * Runs `step` again and again, one at a time, so that a slow server is asked less often.
 * @param {() => Promise<void>} step
 * @param {number} restMs
 * @returns {() => void} Cuts the next rest short.
 */
export function repeat(step, restMs) {
  let wake = () => {};
  const run = () => {
    let rest = restMs;
    wake = () => void (rest = 0);
    step().finally(() => {
      const timer = setTimeout(run, rest);
      wake = () => {
        clearTimeout(timer);
        run();
      };
    });
  };
  run();
  return () => wake();
}
