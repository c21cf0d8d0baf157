// A button can ask first, or need a field that the form's other buttons do not.

import { on } from "./dom.js";

on("click", "[data-confirm]", (button, event) => {
  if (button.form.checkValidity() && !confirm(button.dataset.confirm)) event.preventDefault();
}, true);

on("click", "form:has([data-needs]) button", (button) => {
  const needy = button.form.querySelector("[data-needs]");
  button.form.elements[needy.dataset.needs].required = button === needy;
});
