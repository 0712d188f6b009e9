// The best of each of one game's tables of high scores.
import { asApiError, call, repeat } from "./api.js";
import { element, fillTable, typed, write } from "./dom.js";

/** @typedef {{name: string, scores: {name: string, key: string, score: number}[]}} ScoreTable */

const REST_MS = 5000;

/**
 * @param {ScoreTable[]} tables
 * @param {string} whenEmpty
 */
function showTables(tables, whenEmpty) {
  const rows = tables.flatMap((table) =>
    table.scores.map(({ name, key, score }, index) => ({
      id: `${table.name} ${key}`,
      cells: [table.name, String(index + 1), name, score.toLocaleString()],
    })),
  );
  write(element("scores-none"), whenEmpty);
  fillTable("scores", rows, (row) => row.cells);
}

async function readScores() {
  const choice = typed("scores-game", HTMLSelectElement);
  const game = choice.value;
  if (!game || document.hidden || element("board").hidden) {
    return;
  }
  try {
    const { tables } = await call("GET", `games/${encodeURIComponent(game)}/scores`);
    if (game === choice.value) {
      showTables(tables, "This game has no scores yet.");
    }
  } catch (error) {
    showTables([], asApiError(error).message);
  }
}

/** @returns {(games: import("./api.js").Game[]) => void} Offers these games. */
export function startScores() {
  const choice = typed("scores-game", HTMLSelectElement);
  const wake = repeat(readScores, REST_MS);
  choice.onchange = wake;
  return (games) => {
    const names = games.map(({ name }) => name);
    if (names.join("/") !== [...choice.options].map(({ value }) => value).join("/")) {
      choice.replaceChildren(...names.map((name) => new Option(name, name)));
      wake();
    }
  };
}
