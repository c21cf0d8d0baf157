// Filters apply as soon as they are chosen, and only those that are set go into the URL.

import { on } from "./dom.js";

on("change", "[data-submit-on-change] select", (menu) => menu.form.requestSubmit());

on("formdata", ".filters", (form, { formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});
