"use strict";
const byId = (id) => document.getElementById(id);
const findings = [...document.querySelectorAll(".finding")].map((element) => ({
  element,
  text: [element.closest(".scenario").querySelector("h2"), element]
    .map((part) => part.textContent.toLowerCase())
    .join(" "),
}));

function filter() {
  const words = byId("text").value.toLowerCase().split(/\s+/).filter(Boolean);
  const status = byId("status").value;
  const kind = byId("kind").value;
  for (const { element, text } of findings) {
    element.hidden = !(
      (!status || element.dataset.state === status) &&
      (!kind || element.dataset.kind === kind) &&
      words.every((word) => text.includes(word))
    );
  }
  const filtering = Boolean(words.length || status || kind);
  for (const section of document.querySelectorAll(".scenario, .group")) {
    section.hidden = filtering && !section.querySelector(".finding:not([hidden])");
  }
  const shown = findings.filter(({ element }) => !element.hidden).length;
  byId("shown").textContent = `${shown} of ${findings.length} shown`;
}

if (byId("filters")) {
  byId("filters").hidden = false;
  byId("filters").addEventListener("input", filter);
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("expand").addEventListener("click", ({ target }) => {
    const open = target.textContent === "Open all";
    for (const { element } of findings) element.open = open;
    target.textContent = open ? "Close all" : "Open all";
  });
  // A link in the table may lead to a scenario that the filters hide.
  byId("grid").addEventListener("click", ({ target }) => {
    if (target.closest("a")) {
      byId("filters").reset();
      filter();
    }
  });
  filter();
}

let closedBeforePrint = [];
addEventListener("beforeprint", () => {
  closedBeforePrint = [...document.querySelectorAll("details:not([open])")];
  for (const details of closedBeforePrint) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of closedBeforePrint) details.open = false;
});
