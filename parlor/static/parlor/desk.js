// The desk's own behaviour: a steady board, the member search, and the order of seats.

// Each pane keeps its scroll position when the board, or the calls alone, are redrawn.
const PANES = ["#floor .tables", "#floor .side", ".attention-items", "#live-calls ul"];
let scrolled = [];
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!detail.target.matches("[data-live]")) return;
  scrolled = PANES.map((selector) => document.querySelector(selector)).map((pane) => [pane?.scrollLeft, pane?.scrollTop]);
});
document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.matches("[data-live]")) PANES.forEach((selector, index) => document.querySelector(selector)?.scrollTo(...scrolled[index]));
  if (target.id === "dialog" && target.querySelector(".dialog")) clearSearch();
});

const finder = document.getElementById("find");
function clearSearch() {
  if (!finder) return;
  finder.value = "";
  document.getElementById("matches").replaceChildren();
}
// A card scanner types like a keyboard, wherever the focus is. The check-in dialog's box is not focused when
// it opens, since a tablet's keyboard would cover the regulars.
document.addEventListener("keydown", (event) => {
  const isTyping = event.target.closest("input, select, textarea");
  const isLetter = event.key?.length === 1 && event.key !== " " && !event.ctrlKey && !event.metaKey && !event.altKey;
  const layer = document.querySelector("dialog[open]") ?? document;
  if (isLetter && !isTyping) layer.querySelector("[data-finder] input")?.focus();
});

document.addEventListener("keydown", (event) => {
  const [step, search] = [{ ArrowDown: 1, ArrowUp: -1 }[event.key], event.target.closest("[data-finder]")];
  if (!step || !search || event.isComposing) return;
  event.preventDefault();
  const stops = [...search.querySelectorAll("input, a")];
  stops[stops.indexOf(event.target) + step]?.focus();
});

function showSeating(form) {
  const boxes = [...form.querySelectorAll("[name=visits]")];
  const ticked = boxes.filter((box) => box.checked).map((box) => box.value);
  const order = [...new Set([...form.elements.order.value.split(" "), ...ticked])].filter((id) => ticked.includes(id));
  form.elements.order.value = order.join(" ");
  for (const box of boxes) {
    const label = box.closest("label");
    label.querySelector("[data-wind]").textContent = form.dataset.seating.split(" ")[order.indexOf(box.value)] ?? "";
    label.classList.toggle("unfit", !label.dataset.accepts.split(" ").includes(form.elements.rate.value));
  }
}

document.addEventListener("input", ({ target }) => {
  const form = target.closest("[data-seating]");
  if (form) showSeating(form);
});
htmx.onLoad((root) => {
  root.querySelectorAll("[data-seating]").forEach(showSeating);
  for (const message of root.querySelectorAll("[data-say]")) say(message.textContent);
});

// A dialog may cover the calls, so its heading repeats their number.
htmx.onLoad(() => {
  const [count, badge] = [".calls h2", "#dialog [data-calls]"].map((selector) => document.querySelector(selector));
  if (badge) Object.assign(badge, { hidden: !count, textContent: count?.textContent });
});

// Choosing an expense's category chooses its usual tax rate.
document.addEventListener("change", ({ target }) => {
  if (target.name !== "category") return;
  const usual = target.form?.querySelector(`[data-category="${CSS.escape(target.value)}"]`)?.dataset.usualTax;
  const choice = usual && target.form.querySelector(`[name="tax"][value="${usual}"]`);
  if (choice) choice.checked = true;
});
