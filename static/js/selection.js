// With nothing ticked, a bulk action covers everything that matches. The count says which.

import { on } from "./dom.js";

on("change", "[data-selection] [type=checkbox]", (box) => {
  const rows = [...box.form.querySelectorAll("[name=id]")];
  if (box.matches("[data-select-page]")) for (const row of rows) row.checked = box.checked;
  const ticked = rows.filter((row) => row.checked).length;
  const count = box.form.querySelector("[data-count]");
  const all = (count.dataset.count ||= count.textContent);
  count.textContent = ticked ? `${ticked} selected of ${all.toLowerCase()}` : all;
});
