// Asking the server for a change: the token first, then the request, then what came of it.
import { asApiError, call, keepToken, keptToken } from "./api.js";
import { ask, element, typed, write } from "./dom.js";

const NOTICE_MS = 6000;

/** Has a "change" event whenever what the page shows may be out of date. */
export const changes = new EventTarget();

/**
 * @param {string} text
 * @param {boolean} isProblem A problem stays until the next press.
 */
export function notify(text, isProblem = false) {
  const notice = element("notice");
  notice.textContent = text;
  notice.classList.toggle("problem", isProblem);
  const shown = notice.firstChild;
  if (isProblem) {
    addEventListener("click", () => shown?.remove(), { once: true, capture: true });
  } else {
    setTimeout(() => shown?.remove(), NOTICE_MS);
  }
}

/** Asks until the server accepts a token. Resolves to false if the operator gives up. */
export async function askForToken() {
  const field = typed("token", HTMLInputElement);
  write(element("token-problem"), "");
  for (field.value = ""; await ask("token-dialog"); ) {
    const token = field.value.trim();
    field.value = "";
    try {
      await call("GET", "server", { token });
      keepToken(token);
      changes.dispatchEvent(new Event("change"));
      return token !== "";
    } catch (error) {
      const { status, message } = asApiError(error);
      write(element("token-problem"), status === 401 ? "That is not the token." : message);
    }
  }
  return false;
}

/**
 * @param {"POST" | "DELETE"} method
 * @param {string} route
 * @param {string} success What to say if it is done.
 * @param {object} [body]
 * @returns {Promise<any>} The answer, or null if it was not done.
 */
export async function change(method, route, success, body) {
  if (!keptToken() && !(await askForToken())) {
    return null;
  }
  try {
    const answer = await call(method, route, { body });
    notify(success);
    return answer;
  } catch (error) {
    notify(asApiError(error).message, true);
    return null;
  } finally {
    changes.dispatchEvent(new Event("change"));
  }
}
