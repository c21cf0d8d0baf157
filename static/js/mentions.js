// After an @, the first member whose name fits is filled in. Tab accepts it; typing goes on over it.

import { on } from "./dom.js";

on("input", "[data-mentions]", (field, event) => {
  const caret = field.selectionStart;
  const [, begun] = field.value.slice(0, caret).match(/(?:^|\s)@(\p{L}*)$/u) ?? [];
  if (begun === undefined || event.inputType !== "insertText") return;
  const names = [...document.getElementById(field.dataset.mentions).options].map((each) => each.value);
  const name = names.find((each) => each.toLowerCase().startsWith(begun.toLowerCase()));
  if (name) field.setRangeText(name.slice(begun.length), caret, caret, "select");
});

on("keydown", "[data-mentions]", (field, event) => {
  const isOffered = /@\p{L}*$/u.test(field.value.slice(0, field.selectionStart));
  if (["Tab", "Enter"].includes(event.key) && isOffered && field.selectionEnd > field.selectionStart) {
    event.preventDefault();
    field.setRangeText(" ", field.selectionEnd, field.selectionEnd, "end");
  }
});
