/** Listens on the document, so that it also works for whatever htmx swaps in. */
export function on(type, selector, handle, options) {
  const listener = (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  };
  document.addEventListener(type, listener, options);
}

/** Runs once for each matching element, now or when it arrives. */
export function whenShown(selector, prepare) {
  const seen = new WeakSet();
  const look = () => {
    for (const element of document.querySelectorAll(selector)) {
      if (!seen.has(element)) prepare(element);
      seen.add(element);
    }
  };
  document.addEventListener("htmx:after:swap", look);
  look();
}
