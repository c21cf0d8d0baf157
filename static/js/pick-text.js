// Text selected in a transcript goes into the removal form, and the page keeps its place after.

import { on, whenShown } from "./dom.js";

let place = null;

document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  const area = selection.anchorNode?.parentElement?.closest("[data-select-into]");
  const text = selection.toString().replace(/\s+/g, " ").trim();
  if (area && text) document.querySelector(area.dataset.selectInto).value = text;
});

on("submit", "[data-keep-scroll]", () => (place = document.querySelector(".reading").scrollTop), true);

whenShown("[data-select-into]", (area) => {
  if (place !== null) area.scrollTop = place;
  place = null;
});
