// Keeps the daemon's page current, by asking for it again and taking over the parts of the class `live`.
// A target's charts are asked for apart, so that the page never waits for Prometheus.
"use strict";

const REFRESH_MILLISECONDS = 2000;
const CHARTS_MILLISECONDS = 5000;
const PATIENCE_MILLISECONDS = 10000;
const CHARTS_PATIENCE_MILLISECONDS = 60000;

/** Asks for an address again and again, while the page can be seen. */
class Poll {
  /**
   * @param {{address: () => string, period: number, patience: number}} settings
   * @param {(fresh: Document) => void} take May throw.
   * @param {() => void} fail
   */
  constructor(settings, take, fail) {
    this.settings = settings;
    this.take = take;
    this.fail = fail;
    this.pending = new AbortController();
    this.timer = 0;
  }

  async now() {
    this.pending.abort();
    const own = (this.pending = new AbortController());
    const deadline = setTimeout(() => own.abort(), this.settings.patience);
    try {
      const reply = await fetch(this.settings.address(), { signal: own.signal, cache: "no-store" });
      this.take(new DOMParser().parseFromString(await reply.text(), "text/html"));
    } catch (error) {
      if (own === this.pending) {
        this.fail();
      }
    }
    clearTimeout(deadline);
    this.later();
  }

  later() {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => (document.hidden ? this.later() : this.now()), this.settings.period);
  }
}

/**
 * A part that someone is zooming, reading or selecting from stays as it is.
 * @param {Element} part
 */
function isInUse(part) {
  const selection = document.getSelection();
  const selected = selection !== null && !selection.isCollapsed && part.contains(selection.anchorNode);
  return selected || part.querySelector("figure:hover, figure :focus-visible, .zoomed, .in-use") !== null;
}

/**
 * The keyboard stays on the link that it was on.
 * @param {Element} part
 * @param {Element} fresh
 */
function replaceContent(part, fresh) {
  const focused = document.activeElement;
  const address = focused !== null && part.contains(focused) ? focused.getAttribute("href") : null;
  part.replaceChildren(...fresh.childNodes);
  const link = [...part.querySelectorAll("a")].find((each) => each.getAttribute("href") === address);
  if (link) {
    link.focus({ preventScroll: true });
  }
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
      replaceContent(part, freshParts[index]);
    }
  });
}

/**
 * Once, until the part is next replaced.
 * @param {Element | null} part
 * @param {string} text
 */
function warn(part, text) {
  if (part !== null && part.querySelector(".unanswered") === null) {
    part.prepend(Object.assign(document.createElement("p"), { className: "notice warning unanswered", textContent: text }));
  }
}

/** @param {HTMLElement} timeline */
function followCharts(timeline) {
  /** @param {Document} fresh */
  const take = (fresh) => {
    const group = fresh.querySelector("body > .charts");
    if (group === null) {
      throw new Error("not Trimtab's charts");
    }
    if (!isInUse(timeline)) {
      timeline.replaceChildren(...fresh.body.childNodes);
      document.dispatchEvent(new Event("charts-replaced"));
    }
  };
  const address = () => timeline.dataset.address || "";
  const settings = { address, period: CHARTS_MILLISECONDS, patience: CHARTS_PATIENCE_MILLISECONDS };
  new Poll(settings, take, () => warn(timeline, "The charts could not be brought up to date. The page keeps trying.")).now();
}

const pagePoll = new Poll(
  { address: () => location.href, period: REFRESH_MILLISECONDS, patience: PATIENCE_MILLISECONDS },
  takeOver,
  () => warn(document.getElementById("notices"), "Trimtab does not answer. This is what it last said."),
);
pagePoll.later();

document.querySelectorAll("section[data-address]").forEach((part) => part instanceof HTMLElement && followCharts(part));

for (const form of document.forms) {
  form.addEventListener("input", () => {
    const chosen = [...new FormData(form)].filter(([, value]) => value !== "");
    history.replaceState(null, "", `?${new URLSearchParams(chosen.map(([name, value]) => [name, String(value)]))}`);
    pagePoll.now();
  });
}
