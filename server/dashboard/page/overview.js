// The server as a whole: its state, figures and plots.
import { element, typed, write } from "./dom.js";
import { drawPlot, LONGEST_SECONDS } from "./plot.js";
import { ratesBetween } from "./readings.js";
import { bytes, count, duration, milliseconds } from "./units.js";

/** @typedef {import("./api.js").Server} Server */

const SHORTEST_INTERVAL_SECONDS = 0.9; // A rate over less would be mostly noise.

/** @param {number} value */
const perSecond = (value) => `${bytes(value)}/s`;

/** @param {string} state */
export function showState(state) {
  write(element("status"), state);
  element("status").dataset.state = state;
}

/** @param {Server} server */
function stateOf(server) {
  /** @type {[boolean, string][]} */
  const states = [
    [!server.healthy, "Stalled"],
    [server.stopping, "Stopping"],
    [server.drained, "Drained"],
    [server.draining, "Draining"],
    [server.overloaded, "Overloaded"],
    [server.full, "Full"],
  ];
  return states.find(([holds]) => holds)?.[1] ?? "Ready";
}

export class Overview {
  /** @type {Server | null} */
  previous = null;
  /** @type {{seconds: number, ticks: number[], traffic: number[]}[]} */
  history = [];

  constructor() {
    new ResizeObserver(() => this.draw()).observe(element("tick-plot"));
  }

  /** @param {Server} server */
  show(server) {
    showState(stateOf(server));
    document.title = server.name ? `${server.name} · Juggler` : "Juggler";
    const workers = `${server.workers} worker${server.workers === 1 ? "" : "s"}`;
    const about = [server.name, server.version, workers, `up ${duration(server.uptime_seconds)}`];
    write(element("about"), about.filter(Boolean).join(" · "));
    write(element("match-count"), `${count(server.matches)} of ${count(server.max_matches)}`);
    write(element("client-count"), count(server.clients));
    write(element("load"), `${Math.round(100 * server.load)}%`);
    write(element("memory"), bytes(server.match_bytes));
    write(element("dropped"), count(server.totals.ticks_dropped));
    write(element("rule-errors"), count(server.totals.rule_errors));
    this.record(server);
    this.draw();
  }

  /** Breaks the lines: the next reading may be of another run of the server. */
  interrupt() {
    if (this.previous) {
      const gap = [NaN, NaN];
      this.history.push({ seconds: this.previous.uptime_seconds, ticks: gap, traffic: gap });
      this.previous = null;
    }
  }

  /** @param {Server} server */
  record(server) {
    const seconds = server.uptime_seconds;
    const { previous } = this;
    this.history = this.history.filter((point) => point.seconds >= seconds - LONGEST_SECONDS);
    if (seconds < (previous?.uptime_seconds ?? this.history[this.history.length - 1]?.seconds)) {
      this.history = []; // It has restarted.
    } else if (previous) {
      if (seconds - previous.uptime_seconds < SHORTEST_INTERVAL_SECONDS) {
        return;
      }
      const { meanMs, slowMs, sent, received } = ratesBetween(previous, server);
      const lastMs = 1000 * Math.max(...server.tick_time.bounds_seconds);
      const shownMs = Math.min(slowMs, lastMs);
      this.history.push({ seconds, ticks: [meanMs, shownMs], traffic: [sent, received] });
      write(element("tick-mean"), `mean ${milliseconds(meanMs)}`);
      write(element("tick-slow"), `p99 ${slowMs > lastMs ? ">" : "≤"} ${milliseconds(shownMs)}`);
      write(element("sent"), `sent ${perSecond(sent)}`);
      write(element("received"), `received ${perSecond(received)}`);
    }
    this.previous = server;
  }

  draw() {
    const ticks = this.history.map(({ seconds, ticks: values }) => ({ seconds, values }));
    const traffic = this.history.map(({ seconds, traffic: values }) => ({ seconds, values }));
    drawPlot(typed("tick-plot", HTMLCanvasElement), ticks, milliseconds, 1);
    drawPlot(typed("traffic-plot", HTMLCanvasElement), traffic, perSecond, 1000);
  }
}
