// Ways to fill the page. All text goes in through textContent, so none of it can become markup.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function typed(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) {
    throw new Error(`the page has no ${type.name} #${id}`);
  }
  return found;
}

/** @param {string} id */
export function element(id) {
  return typed(id, HTMLElement);
}

/**
 * Leaves equal text alone, so that a selection survives and a screen reader does not repeat it.
 * @param {Element} target
 * @param {string} text
 */
export function write(target, text) {
  if (target.textContent !== text) {
    target.textContent = text;
  }
}

/**
 * Makes a table's body show `items`. A row lasts as long as its item's id, and so keeps the focus.
 * New rows are copies of the template ID-row, and ID-none shows when there are no items.
 * @template {{id: string | number}} Item
 * @param {string} id
 * @param {Item[]} items
 * @param {(item: Item, row: HTMLTableRowElement) => string[]} describe Its first cells' texts.
 */
export function fillTable(id, items, describe) {
  const body = typed(id, HTMLTableSectionElement);
  const template = typed(`${id}-row`, HTMLTemplateElement).content.children[0];
  const rows = new Map([...body.rows].map((row) => [row.dataset.id, row]));
  const wanted = new Set(items.map((item) => String(item.id)));
  rows.forEach((row, key) => wanted.has(key ?? "") || row.remove());

  let next = body.firstElementChild;
  for (const item of items) {
    const row =
      rows.get(String(item.id)) ?? /** @type {HTMLTableRowElement} */ (template.cloneNode(true));
    row.dataset.id = String(item.id);
    describe(item, row).forEach((text, column) => {
      write(row.cells[column].firstElementChild ?? row.cells[column], text);
    });
    if (row === next) {
      next = row.nextElementSibling;
    } else {
      body.insertBefore(row, next);
    }
  }
  element(`${id}-none`).hidden = items.length > 0;
}

/**
 * Reports a press in a table: the row's id, its first cell's text, and the button's value or "".
 * @param {string} id
 * @param {(rowId: string, title: string, action: string) => void} handle
 */
export function onRowPress(id, handle) {
  element(id).addEventListener("click", (event) => {
    const target = /** @type {Element} */ (event.target);
    const row = target.closest("tr");
    if (row?.dataset.id) {
      handle(row.dataset.id, row.cells[0].textContent ?? "", target.closest("button")?.value ?? "");
    }
  });
}

/**
 * Opens a dialog. Resolves to whether its form was submitted, rather than cancelled.
 * @param {string} id
 * @returns {Promise<boolean>}
 */
export function ask(id) {
  const dialog = typed(id, HTMLDialogElement);
  const cancel = /** @type {HTMLButtonElement} */ (dialog.querySelector(".cancel"));
  return new Promise((resolve) => {
    cancel.onclick = () => {
      dialog.close();
      resolve(false);
    };
    dialog.addEventListener("cancel", () => resolve(false), { once: true });
    dialog.onsubmit = (event) => {
      event.preventDefault();
      dialog.close();
      resolve(true);
    };
    dialog.showModal();
  });
}

/**
 * Asks before something that cannot be undone.
 * @param {string} verb
 * @param {string} question
 * @param {string} consequence
 */
export function confirmed(verb, question, consequence) {
  write(element("confirm-yes"), verb);
  write(element("confirm-question"), question);
  write(element("confirm-consequence"), consequence);
  return ask("confirm");
}

/**
 * Clears a canvas and fits it to the screen's pixels. Drawing is then in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function freshCanvas(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  pen.lineJoin = "round";
  return { pen, width, height };
}

/** @param {string} name One of the colours of style.css. */
export function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
