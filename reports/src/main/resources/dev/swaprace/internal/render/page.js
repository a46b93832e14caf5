"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const controls = all("#filters input, #filters select");
const linked = () => byId(location.hash.slice(1));
const textOf = (...parts) => parts.map((part) => part.textContent.toLowerCase()).join(" ");
const headingsOf = (finding) => [
  finding.closest(".scenario").querySelector("h2"),
  ...(finding.closest(".group")?.querySelectorAll(":scope > :is(h3, p, dl), :scope > thead") ?? []),
];
const findings = all(".finding").map((element) => ({
  element,
  text: textOf(...headingsOf(element), element),
}));
// Such a word stands inside many others, as "red" does in "redirected".
const statuses = all("#status option").map((option) => option.textContent.toLowerCase());

function filter() {
  const [typed = "", status, kind] = controls.map((control) => control.value);
  const words = typed.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (text, itsStatus, itsKind) =>
    (!status || itsStatus === status) &&
    (!kind || itsKind === kind) &&
    words.every((word) =>
      word !== "all" && statuses.includes(word)
        ? itsStatus?.toLowerCase() === word
        : text.includes(word),
    );
  const filtering = Boolean(words.length || status || kind);
  const isEmpty = (part) => filtering && !part.querySelector(".finding:not([hidden])");
  for (const { element, text } of findings) {
    element.hidden = !matches(text, element.dataset.state, element.dataset.kind);
  }
  for (const group of all(".group")) group.hidden = isEmpty(group);
  for (const section of all(".scenario")) {
    section.hidden =
      isEmpty(section) && !matches(textOf(section.querySelector("h2")), section.dataset.verdict);
  }
  for (const link of all("#grid a")) {
    const section = byId(link.hash.slice(1));
    link.hidden = section.hidden;
    const count = (selector) => section.querySelectorAll(selector).length;
    link.querySelector(".matches").textContent =
      filtering && count(".finding") > 0
        ? `${count(".finding:not([hidden])")} of ${count(".finding")} shown`
        : "";
  }
  for (const row of all("#grid tbody tr")) row.hidden = !row.querySelector("a:not([hidden])");
  if (controls.length) {
    const shown = (parts) => `${parts.filter((part) => !part.hidden).length} of ${parts.length}`;
    const scenarios = all(".scenario");
    byId("shown").textContent =
      `${shown(all(".finding"))} shown${scenarios.length > 1 ? `, in ${shown(scenarios)} scenarios` : ""}`;
    byId("clear").disabled = !filtering;
  }
}

// Each entry of the history keeps its own filters, so Back shows what was left.
function show(values) {
  controls.forEach((control, index) => {
    control.value = values[index] ?? "";
  });
  filter();
  // The address stops naming a finding that is filtered away, so that its link works again.
  history.replaceState(
    values,
    "",
    linked()?.closest("[hidden]") ? location.href.split("#")[0] : null,
  );
}
const chosen = () => controls.map((control) => control.value);

// The filters give way to what a link leads to.
function reveal() {
  const target = linked();
  show(target?.closest("[hidden]") ? [] : chosen());
  if (target) {
    target.open = true;
    target.scrollIntoView();
  }
}

function arrive() {
  if (history.state) {
    show(history.state);
    linked()?.closest("details")?.setAttribute("open", "");
  } else {
    reveal();
  }
}

if (controls.length) {
  byId("filters").hidden = false;
  byId("filters").addEventListener("input", () => show(chosen()));
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("clear").addEventListener("click", () => show([]));
  byId("expand").addEventListener("click", ({ target }) => {
    const open = target.textContent === "Open all";
    for (const { element } of findings) element.open = open;
    target.textContent = open ? "Close all" : "Open all";
  });
}
addEventListener("pageshow", arrive);
addEventListener("popstate", arrive);
// A link to where the page already is makes no new entry.
addEventListener("click", ({ target }) => {
  if (location.hash && target.closest("a")?.href === location.href) reveal();
});

let closedBeforePrint = [];
addEventListener("beforeprint", () => {
  closedBeforePrint = all("details:not([open])");
  for (const details of closedBeforePrint) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of closedBeforePrint) details.open = false;
});
