// The page holds the figures for every pass mark, and the slider shows those of one.

import { on } from "./dom.js";

on("input", "[data-pass-mark]", ({ form, valueAsNumber: mark }) => {
  for (const line of form.querySelectorAll("line.mark")) {
    for (const end of ["x1", "x2"]) line.setAttribute(end, `${mark * 100}%`);
  }
  form.querySelector("output").value = mark.toFixed(2);
  for (const figures of form.querySelectorAll("[data-low]")) {
    figures.hidden = mark < figures.dataset.low || mark > figures.dataset.high;
  }
});
