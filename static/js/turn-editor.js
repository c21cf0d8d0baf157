import { on } from "./dom.js";

const actions = {
  add(row) {
    const added = row.cloneNode(true);
    for (const badge of added.querySelectorAll(".badge")) badge.remove();
    for (const field of added.querySelectorAll("input, textarea")) field.value = "";
    added.querySelector("select").value = row.querySelector("select").value === "user" ? "assistant" : "user";
    row.after(added);
    added.querySelector("textarea").focus();
  },
  trim(row) {
    while (row.nextElementSibling) row.nextElementSibling.remove();
  },
  remove(row) {
    const neighbour = row.nextElementSibling ?? row.previousElementSibling;
    if (neighbour) neighbour.querySelector("textarea").focus();
    else actions.add(row);
    row.remove();
  },
};

on("click", "[data-turn]", (button) => actions[button.dataset.turn](button.closest(".turn-row")));
