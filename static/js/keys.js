// A key presses the element that names it in data-key. Keys that come while the next page is
// loading wait for it, so that a fast reviewer never decides the wrong item or loses a keystroke.

const waiting = [];
const loading = new Set();

const isTyping = (element) =>
  element.matches("textarea, select, input:not([type=checkbox], [type=radio])");

function press(key) {
  const element = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (key === "?") listKeys();
  else if (element?.matches("input, textarea")) element.focus();
  else if (element) element.click();
  else if (key === "j" || key === "k") return moveInList(key === "j" ? 1 : -1);
  else return false;
  return true;
}

function moveInList(step) {
  const items = [...document.querySelectorAll("[data-item]")];
  items[Math.max(items.indexOf(document.activeElement) + step, 0)]?.focus();
  return items.length > 0;
}

function listKeys() {
  const keys = [...document.querySelectorAll("[data-key]")].map((element) => {
    const words = [...element.childNodes].filter((node) => node.nodeName !== "KBD");
    return [element.dataset.key, element.ariaLabel ?? words.map((node) => node.textContent).join("")];
  });
  if (document.querySelector("[data-item]")) keys.push(["j", "Next row"], ["k", "Previous row"]);
  keys.push(["?", "This list"]);
  const tag = (name, textContent) => Object.assign(document.createElement(name), { textContent });
  const rows = keys.flatMap(([key, meaning]) => [tag("dt", key), tag("dd", meaning)]);
  document.querySelector("#keys dl").replaceChildren(...rows);
  document.querySelector("#keys").showModal();
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && isTyping(event.target)) event.target.blur();
  const isPlain = event.key.length === 1 && !(event.ctrlKey || event.metaKey || event.altKey);
  const isHeldDown = event.repeat && (loading.size || !"jk".includes(event.key));
  if (!isPlain || isHeldDown || isTyping(event.target) || document.querySelector("dialog[open]")) return;
  if (loading.size) waiting.push(event.key);
  else if (press(event.key)) event.preventDefault();
});

document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  if (ctx.sourceElement.closest("[hx-boost]")) loading.add(ctx);
});

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  if (!loading.has(ctx)) return;
  if (!(ctx.response?.status < 400)) waiting.length = 0;
  setTimeout(() => {
    loading.delete(ctx);
    if (waiting.length) pressWaiting();
  });
});

function pressWaiting() {
  if (loading.size || !waiting.length) return;
  press(waiting.shift());
  setTimeout(pressWaiting);
}
