// Selecting evidence scrolls to its turn, and selecting a marked turn shows its evidence.

import { on, whenShown } from "./dom.js";

function select(turn) {
  const links = document.querySelectorAll(`.evidence a[href="#${turn.id}"]`);
  for (const each of document.querySelectorAll(".selected")) each.classList.remove("selected");
  for (const each of [turn, ...links]) each.classList.add("selected");
  return links[0];
}

on("click", '.verdict a[href^="#turn-"]', (link, event) => {
  const turn = document.querySelector(link.hash);
  event.preventDefault();
  turn.closest(".stretch")?.setAttribute("open", "");
  select(turn);
  (turn.querySelector("mark, .missing") ?? turn).scrollIntoView({ block: "center" });
});

on("click", ".reading .turn.marked", (turn) => select(turn)?.scrollIntoView({ block: "nearest" }));

whenShown("[data-scroll-to-mark]", (transcript) => {
  const first = transcript.querySelector("mark, .missing");
  const isBelowTheFold = first?.getBoundingClientRect().bottom > innerHeight * 0.7;
  if (isBelowTheFold && !location.hash) first.scrollIntoView({ block: "center" });
});
