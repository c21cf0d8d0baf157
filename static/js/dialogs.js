// A button opens the dialog that it names. One that the server sends with errors opens by itself.

import { on, whenShown } from "./dom.js";

on("click", "[data-opens]", (button) => {
  button.closest(".menu")?.removeAttribute("open");
  document.querySelector(button.dataset.opens).showModal();
});

whenShown("[data-opens-at-once]", (dialog) => dialog.showModal());
