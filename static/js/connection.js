// What happens when the server cannot be reached, and how notices are dismissed.

import { on } from "./dom.js";

document.addEventListener("htmx:error", ({ detail: { ctx, error } }) => {
  if (error?.name === "AbortError" || ctx?.sourceElement.matches("[data-polling]")) return;
  const notice = document.createElement("p");
  notice.className = "notice error";
  notice.textContent = "Turnmark could not be reached, so nothing was saved. Try again.";
  document.querySelector(".notices").replaceChildren(notice);
});

// Progress stays as it was through a restart, and goes on when the server is back.
document.addEventListener("htmx:after:request", (event) => {
  const { sourceElement, response } = event.detail.ctx;
  if (sourceElement.matches("[data-polling]") && response.status >= 500) event.preventDefault();
});

on("click", ".notice", (notice) => notice.remove());
