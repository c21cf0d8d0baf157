// Clicking a turn adds its number to the field, or takes it out. The turns show what is typed.

import { on, whenShown } from "./dom.js";

const turns = () => [...document.querySelectorAll(".pickable .turn")];

function show(field) {
  const ranges = [...field.value.matchAll(/(\d+)(?:\s*[-–]\s*(\d+))?/g)];
  const isTyped = (number) => ranges.some(([, first, last]) => first <= number && number <= (last ?? first));
  turns().forEach((turn, index) => turn.classList.toggle("marked", isTyped(index + 1)));
}

on("click", ".pickable .turn", (turn, event) => {
  if (event.target.closest("summary") || !getSelection().isCollapsed) return;
  event.preventDefault();
  turn.classList.toggle("marked");
  const numbers = turns().flatMap((each, index) => (each.matches(".marked") ? [index + 1] : []));
  document.querySelector("[data-picks-turns]").value = numbers.join(", ");
});

on("input", "[data-picks-turns]", show);
whenShown("[data-picks-turns]", show);
