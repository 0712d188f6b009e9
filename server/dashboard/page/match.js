// The chosen match: its players, its plan and its controls. The address holds the choice, as
// #match=ID, so that it can be sent to someone and outlasts a reload.
import { asApiError, call, repeat } from "./api.js";
import { change, changes } from "./changes.js";
import { ask, confirmed, element, fillTable, onRowPress, typed, write } from "./dom.js";
import { moveMatch } from "./moves.js";
import { drawPlan } from "./plan.js";
import { bytes, count, milliseconds } from "./units.js";

const DETAIL_REST_MS = 1000;
const PLAN_REST_MS = 150;

/** Empty if there is none. */
export function chosenMatch() {
  return /^#match=(\d+)$/.exec(location.hash)?.[1] ?? "";
}

/** @param {string | number} id */
export function chooseMatch(id) {
  location.hash = `match=${id}`;
}

/** @param {string} instead */
function hideMatch(instead) {
  element("match").hidden = true;
  element("no-match").hidden = false;
  write(element("no-match"), instead);
}

/**
 * @param {import("./api.js").Member} member
 * @param {HTMLTableRowElement} row
 */
function describeMember(member, row) {
  for (const button of row.querySelectorAll("button")) {
    button.hidden = member.bot;
    button.setAttribute("aria-label", `${button.textContent} ${member.name}`);
  }
  row.title = member.key ? `Key ${member.key}` : "";
  if (member.bot) {
    return [member.name, "bot", "", ""];
  }
  const ping = member.connected ? milliseconds(member.ping_ms ?? NaN) : "away";
  return [member.name, member.spectator ? "spectator" : "player", member.address ?? "", ping];
}

/** @param {import("./api.js").MatchDetail} match */
function showMatch(match) {
  const about = [match.game, match.state, match.code && `code ${match.code}`];
  about.push(`worker ${match.worker}`, `${count(match.nodes)} nodes`, bytes(match.memory_bytes));
  write(element("match-title"), `Match ${match.id}`);
  write(element("match-about"), about.filter(Boolean).join(" · "));
  const pause = typed("pause", HTMLButtonElement);
  pause.value = match.state === "paused" ? "resume" : "pause";
  write(pause, match.state === "paused" ? "Resume" : "Pause");
  fillTable("players", match.members, describeMember);
  element("no-match").hidden = true;
  element("match").hidden = false;
}

/**
 * Null if it cannot be had just now, or another match was chosen meanwhile.
 * @param {string} part
 */
async function readChosen(part) {
  const id = chosenMatch();
  if (!id || document.hidden || element("board").hidden) {
    return null;
  }
  try {
    const answer = await call("GET", `matches/${id}${part}`);
    return id === chosenMatch() ? answer : null;
  } catch (error) {
    const { status, message } = asApiError(error);
    if (id === chosenMatch() && status === 404) {
      history.replaceState(null, "", location.pathname); // A restarted server reuses ids.
      hideMatch(`Match ${id} has ended.`);
    } else if (id === chosenMatch()) {
      write(element("plan-about"), message);
    }
    return null;
  }
}

/**
 * @param {string} id
 * @param {string} name
 * @param {string} action
 */
async function removePlayer(id, name, action) {
  if (!action) {
    return;
  }
  const route = `matches/${chosenMatch()}/players/${id}/${action}`;
  const [verb, done] = action === "ban" ? ["Ban", "Banned"] : ["Kick", "Kicked"];
  const reason = typed("reason", HTMLInputElement);
  const byAddress = typed("by-address", HTMLInputElement);
  reason.value = "";
  byAddress.checked = true;
  write(element("remove-title"), `${verb} ${name}?`);
  write(element("remove-yes"), verb);
  element("by-address-choice").hidden = action !== "ban";
  if (await ask("remove-dialog")) {
    const extent = action === "ban" ? { by_address: byAddress.checked } : {};
    await change("POST", route, `${done} ${name}.`, { reason: reason.value, ...extent });
  }
}

function pauseOrResume() {
  const id = chosenMatch();
  const action = typed("pause", HTMLButtonElement).value;
  return change("POST", `matches/${id}/${action}`, `Match ${id} is ${action}d.`);
}

async function moveChosen() {
  const id = chosenMatch();
  if ((await moveMatch(id)) && [id, ""].includes(chosenMatch())) {
    history.replaceState(null, "", location.pathname);
    hideMatch(`Match ${id} is on another server now.`);
  }
}

async function endMatch() {
  const id = chosenMatch();
  if (await confirmed("End", `End match ${id}?`, "Everyone in it is disconnected.")) {
    await change("DELETE", `matches/${id}`, `Ended match ${id}.`);
  }
}

export function startMatchPanel() {
  let isNewChoice = false;
  const wakePlan = repeat(async () => {
    const plan = element("match").hidden ? null : await readChosen("/bodies");
    if (plan) {
      write(element("plan-about"), drawPlan(typed("plan", HTMLCanvasElement), plan));
    }
  }, PLAN_REST_MS);
  const wakeDetail = repeat(async () => {
    const match = await readChosen("");
    if (match) {
      showMatch(match);
      if (isNewChoice) {
        isNewChoice = false;
        element("match-title").focus(); // On a phone, this also scrolls to it.
        wakePlan();
      }
    }
  }, DETAIL_REST_MS);

  addEventListener("hashchange", () => {
    // The old match's buttons must not be there to act on the new one.
    hideMatch(chosenMatch() ? "Loading…" : "Choose a match to see its players and bodies.");
    fillTable("players", [], describeMember);
    typed("plan", HTMLCanvasElement).width = 0;
    write(element("plan-about"), "");
    isNewChoice = true;
    wakeDetail();
  });
  changes.addEventListener("change", wakeDetail);
  element("pause").onclick = pauseOrResume;
  element("move").onclick = moveChosen;
  element("end").onclick = endMatch;
  onRowPress("players", removePlayer);
}
