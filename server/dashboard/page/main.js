// Reads the server once a second, and hands each part of the page its share.
import { asApiError, call, keepToken, keptToken, repeat } from "./api.js";
import { askForToken, change, changes } from "./changes.js";
import { confirmed, element, write } from "./dom.js";
import { createMatch, showBans, showMatches, startLists } from "./lists.js";
import { startMatchPanel } from "./match.js";
import { moveAll, offerWorkers } from "./moves.js";
import { Overview, showState } from "./overview.js";
import { startScores } from "./scores.js";

const REST_MS = 1000;
const BANS_FRESH_MS = 30000;

class Page {
  overview = new Overview();
  offerGames = startScores();
  /** @type {import("./api.js").Server | null} */
  server = null;
  /** @type {import("./api.js").Match[]} */
  matches = [];
  /** @type {import("./api.js").Ban[]} */
  bans = [];
  bansDueMs = 0;

  async refresh() {
    const token = keptToken();
    write(element("token-switch"), token ? "Forget token" : "Enter token");
    let trouble = "";
    try {
      await this.read();
    } catch (error) {
      const { status, message } = asApiError(error);
      if (status !== 401) {
        trouble = `${message} Trying again…`;
      } else if (token === keptToken()) {
        this.lock();
      }
      if (status !== 401 && status !== 503) {
        showState("Unreachable");
        this.overview.interrupt();
      }
    }
    write(element("trouble"), trouble);
    element("trouble").hidden = !trouble;
    element("board").classList.toggle("stale", trouble !== "");
  }

  async read() {
    /** @type {import("./api.js").Server} */
    const server = (this.server = await call("GET", "server"));
    element("locked").hidden = true;
    element("board").hidden = false;
    element("drain").hidden = server.stopping;
    write(element("drain"), server.draining ? "Stop draining" : "Drain");
    element("disk").hidden = !server.storage.failing;
    this.overview.show(server);
    this.offerGames(server.games);
    offerWorkers(server.workers);
    // The plots go on in a hidden tab, since they cost the workers nothing.
    if (!document.hidden) {
      await this.readBans(server.bans);
      this.matches = (await call("GET", "matches")).matches;
      showMatches(this.matches);
    }
  }

  /**
   * They may be thousands and seldom change, so they are not read each time.
   * @param {number} count How many the server says that it has.
   */
  async readBans(count) {
    if (count !== this.bans.length || performance.now() >= this.bansDueMs) {
      this.bans = (await call("GET", "bans")).bans;
      this.bansDueMs = performance.now() + BANS_FRESH_MS;
      showBans(this.bans);
    }
  }

  lock() {
    if (keptToken()) {
      keepToken(""); // The server has a new one, but may let us read without.
    } else if (element("locked").hidden) {
      showState("Locked");
      write(element("about"), "");
      element("locked").hidden = false;
      element("board").hidden = element("drain").hidden = true;
      if (!document.querySelector("dialog[open]")) {
        askForToken();
      }
    }
  }

  async switchDrain() {
    const consequence = "It refuses new matches and players. Those who are playing go on.";
    if (this.server?.draining) {
      await change("DELETE", "drain", "The server takes players again.");
    } else if (await confirmed("Drain", "Drain this server?", consequence)) {
      await change("POST", "drain", "The server is draining.");
    }
  }
}

const page = new Page();
const wake = repeat(() => page.refresh(), REST_MS);
changes.addEventListener("change", wake);
document.addEventListener("visibilitychange", wake);
addEventListener("hashchange", () => showMatches(page.matches));
element("matches-filter").oninput = () => showMatches(page.matches);
element("bans-filter").oninput = () => showBans(page.bans);
element("create").onclick = () => createMatch(page.server?.games ?? []);
element("move-all").onclick = moveAll;
element("drain").onclick = () => page.switchDrain();
element("token-switch").onclick = () => {
  if (keptToken()) {
    keepToken("");
    changes.dispatchEvent(new Event("change"));
  } else {
    askForToken();
  }
};
startLists();
startMatchPanel();
