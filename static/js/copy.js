import { on } from "./dom.js";

on("click", "[data-copy]", async (button) => {
  const field = document.querySelector(button.dataset.copy);
  field.select();
  // Without HTTPS there is no clipboard API.
  await (navigator.clipboard?.writeText(field.value) ?? document.execCommand("copy"));
  button.textContent = "Copied";
});

on("click", "[data-fill]", (button) => {
  const field = document.querySelector(button.dataset.fill);
  field.select();
  // Unlike setting the value, this can be undone, so it loses nothing that was typed.
  field.focus();
  document.execCommand("insertText", false, document.querySelector(button.dataset.from).textContent);
});
