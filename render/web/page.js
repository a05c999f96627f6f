// Keeps the daemon's page current, by asking for it again and taking over the parts of the class `live`.
"use strict";

const REFRESH_MILLISECONDS = 2000;
const PATIENCE_MILLISECONDS = 10000;

let pending = new AbortController();
let nextRefresh = 0;

/**
 * A part that someone is zooming, pointing at or selecting from stays as it is.
 * @param {Element} part
 */
function isInUse(part) {
  const selection = document.getSelection();
  const selected = selection !== null && !selection.isCollapsed && part.contains(selection.anchorNode);
  return selected || part.querySelector("figure:hover, .in-use") !== null;
}

/** @param {Document} fresh */
function takeOver(fresh) {
  const parts = document.querySelectorAll(".live");
  const freshParts = fresh.querySelectorAll(".live");
  if (freshParts.length === 0) {
    throw new Error("not Trimtab's page");
  }
  if (freshParts.length !== parts.length) {
    location.reload();
    return;
  }
  parts.forEach((part, index) => {
    if (!isInUse(part) && !part.isEqualNode(freshParts[index])) {
      part.replaceWith(freshParts[index]);
    }
  });
  document.dispatchEvent(new Event("refreshed"));
}

async function refresh() {
  pending.abort();
  const own = (pending = new AbortController());
  const deadline = setTimeout(() => own.abort(), PATIENCE_MILLISECONDS);
  try {
    const reply = await fetch(location.href, { signal: own.signal, cache: "no-store" });
    takeOver(new DOMParser().parseFromString(await reply.text(), "text/html"));
  } catch (error) {
    const notice = document.querySelector(".notice");
    if (notice !== null && own === pending) {
      notice.textContent = "Trimtab does not answer. This is what it last said.";
    }
  }
  clearTimeout(deadline);
  scheduleRefresh(REFRESH_MILLISECONDS);
}

/** @param {number} delay */
function scheduleRefresh(delay) {
  clearTimeout(nextRefresh);
  nextRefresh = window.setTimeout(() => (document.hidden ? scheduleRefresh(delay) : refresh()), delay);
}

document.addEventListener("input", ({ target }) => {
  if (target instanceof HTMLInputElement && target.name === "search") {
    history.replaceState(null, "", `?${new URLSearchParams({ search: target.value })}`);
    refresh();
  }
});
scheduleRefresh(REFRESH_MILLISECONDS);
