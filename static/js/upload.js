// Sends the import form with a progress bar and a way to cancel.

import { on } from "./dom.js";

const sizeOf = (files) => [...files].reduce((sum, file) => sum + file.size, 0);

on("change", "[data-upload] [type=file]", ({ files, form }) => {
  const what = files.length === 1 ? files[0].name : `${files.length} files`;
  const megabytes = Math.max(sizeOf(files) / 1e6, 0.1).toFixed(1);
  form.querySelector("[data-chosen]").textContent = `${what} (${megabytes} MB)`;
});

on("submit", "[data-upload]", (form, event) => {
  const { files } = form.elements.files;
  if (!files.length) return;
  event.preventDefault();
  const panel = form.querySelector("[data-uploading]");
  const problem = form.querySelector("[data-problem]");
  const stop = (textContent) => {
    Object.assign(problem, { textContent, hidden: !textContent });
    panel.hidden = true;
  };
  if (!panel.hidden) return;
  if (sizeOf(files) > form.dataset.upload) return stop("That is too large for one import. Split it, or compress it.");

  const request = new XMLHttpRequest();
  request.upload.onprogress = ({ loaded, total }) => (panel.querySelector("progress").value = loaded / total);
  request.onabort = () => stop("");
  request.onerror = () => stop("The upload broke off. Check the connection, and try again.");
  request.onload = () => {
    if (request.responseURL !== location.href) return location.assign(request.responseURL);
    const page = new DOMParser().parseFromString(request.responseText, "text/html");
    const said = page.querySelector(".errorlist, .error:not([hidden]), .empty p");
    stop(said?.textContent ?? `The server refused the upload (${request.status}).`);
  };
  panel.querySelector("button").onclick = () => request.abort();
  stop("");
  panel.hidden = false;
  request.open("POST", location.href);
  request.send(new FormData(form, event.submitter));
});
