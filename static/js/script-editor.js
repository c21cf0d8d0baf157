import { on } from "./dom.js";

on("click", "[data-adds-step]", ({ form }) => {
  const steps = form.querySelector(".script");
  steps.append(form.querySelector("#step").content.cloneNode(true));
  steps.lastElementChild.querySelector("textarea").focus();
});

on("click", "[data-removes-step]", (button) => button.closest("li").remove());
