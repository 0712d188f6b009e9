// The tables of matches and of bans.
import { change } from "./changes.js";
import { ask, element, fillTable, onRowPress, typed, write } from "./dom.js";
import { chooseMatch, chosenMatch } from "./match.js";
import { count } from "./units.js";

const ROWS_MAX = 200;

/**
 * The first of those that have each word of a table's filter. Says below it what is left out.
 * @template Item
 * @param {string} table
 * @param {Item[]} items
 * @param {(item: Item) => (string | number | null)[]} terms
 * @param {string} whenEmpty
 */
function filtered(table, items, terms, whenEmpty) {
  const words = typed(`${table}-filter`, HTMLInputElement).value.toLowerCase().split(/\s+/);
  const found = items.filter((item) => {
    const text = terms(item).join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const more = found.length - ROWS_MAX;
  write(element(`${table}-none`), items.length ? "Nothing fits the filter." : whenEmpty);
  write(element(`${table}-more`), `And ${count(more)} more: use the filter to find one.`);
  element(`${table}-more`).hidden = more <= 0;
  return found.slice(0, ROWS_MAX);
}

/** @param {import("./api.js").Match[]} matches */
export function showMatches(matches) {
  const shown = filtered(
    "matches",
    matches,
    ({ id, game, state, code }) => [`#${id}`, game, state, code],
    "A match starts when someone joins.",
  );
  fillTable("matches", shown, (match, row) => {
    row.setAttribute("aria-current", String(String(match.id) === chosenMatch()));
    const state = match.code ? `${match.state}, private` : match.state;
    const seats = `${match.players} of ${match.max_players}`;
    return [`#${match.id}`, match.game, state, seats, count(match.bots), count(match.tick)];
  });
}

/** @param {import("./api.js").Ban[]} bans */
export function showBans(bans) {
  const shown = filtered(
    "bans",
    [...bans].reverse(), // The newest is the likeliest to be a mistake.
    ({ name, address, reason }) => [name, address, reason],
    "Nobody is banned.",
  );
  fillTable("bans", shown, (ban, row) => {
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
