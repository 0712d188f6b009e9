// The tables of matches and of bans.
import { change } from "./changes.js";
import { ask, element, fillTable, onRowPress, typed, write } from "./dom.js";
import { chooseMatch, chosenMatch } from "./match.js";
import { count } from "./units.js";

const MATCH_ROWS_MAX = 200;

/** @param {import("./api.js").Match[]} matches */
export function showMatches(matches) {
  const words = typed("filter", HTMLInputElement).value.toLowerCase().split(/\s+/);
  const found = matches.filter(({ id, game, state, code }) => {
    const text = `${id} ${game} ${state} ${code ?? ""}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
  fillTable("matches", found.slice(0, MATCH_ROWS_MAX), (match, row) => {
    row.setAttribute("aria-current", String(String(match.id) === chosenMatch()));
    const state = match.code ? `${match.state}, private` : match.state;
    const seats = `${match.players} of ${match.max_players}`;
    return [`#${match.id}`, match.game, state, seats, count(match.bots), count(match.tick)];
  });
  const none = matches.length ? "No match fits the filter." : "A match starts when someone joins.";
  write(element("matches-none"), none);
  const more = found.length - MATCH_ROWS_MAX;
  element("matches-more").hidden = more <= 0;
  write(element("matches-more"), `And ${count(more)} more: use the filter to find one.`);
}

/** @param {import("./api.js").Ban[]} bans */
export function showBans(bans) {
  fillTable("bans", bans, (ban, row) => {
    row.querySelector("button")?.setAttribute("aria-label", `Lift the ban on ${ban.name}`);
    return [ban.name, ban.address ? `key and ${ban.address}` : "key", ban.reason];
  });
}

/** @param {import("./api.js").Game[]} games */
export async function createMatch(games) {
  const game = typed("game", HTMLSelectElement);
  const last = game.value;
  game.replaceChildren(...games.map(({ name }) => new Option(name, name, false, name === last)));
  if (!(await ask("create-dialog"))) {
    return;
  }
  const bots = typed("bots", HTMLInputElement);
  const match = await change("POST", "matches", `Created a match of ${game.value}.`, {
    game: game.value,
    bots: bots.value === "" ? undefined : bots.valueAsNumber,
    private: typed("private", HTMLInputElement).checked,
  });
  if (match) {
    chooseMatch(match.id);
  }
}

export function startLists() {
  onRowPress("matches", chooseMatch);
  onRowPress("bans", (id, name, action) => {
    if (action) {
      change("DELETE", `bans/${id}`, `Lifted the ban on ${name}.`);
    }
  });
}
