// Helps with filling in forms: steppers, offered values, drafts that outlive a reload, and previews.
function setValue(input, value) {
  input.value = value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

function numberIn(input) {
  return Number(input.value.normalize("NFKC").replace(/[▲△−ー]/, "-").replaceAll(",", "")) || 0;
}

document.addEventListener("click", (event) => {
  const step = event.target.closest("[data-step]");
  if (step) {
    const input = step.parentElement.querySelector("input");
    const value = numberIn(input) + Number(step.dataset.step);
    setValue(input, "signed" in input.dataset ? value : Math.max(value, 0));
  }
  const offer = event.target.closest("[data-fill]");
  if (offer) {
    for (const [name, value] of new URLSearchParams(offer.dataset.fill)) setValue(offer.form.elements[name], value);
  }
});

document.addEventListener("focusin", ({ target }) => {
  if (target.matches("input.number")) target.select();
});

const draftKey = (form) => `draft:${form.dataset.draft}`;
// The key is kept with the draft, so that sending it again after a reload is still harmless.
const isTyped = (field) => field.name === "key" || (field.name && !["hidden", "password", "submit"].includes(field.type));
const typedFields = (form) => [...form.elements].filter(isTyped);
const isTick = (field) => ["radio", "checkbox"].includes(field.type);

document.addEventListener("input", ({ target }) => {
  const form = target.form;
  if (!form) return;
  // A warning was about the values that it was shown for.
  if (!target.name.startsWith("approver")) form.querySelector("[data-confirmation]")?.remove();
  if (form.dataset.draft) {
    const filled = typedFields(form).filter((field) => !isTick(field) || field.checked);
    sessionStorage.setItem(draftKey(form), JSON.stringify(filled.map((field) => [field.name, field.value])));
  }
});

htmx.onLoad((root) => {
  for (const form of root.querySelectorAll("form[data-draft]:not([data-bound])")) {
    const draft = JSON.parse(sessionStorage.getItem(draftKey(form)));
    if (!draft) continue;
    for (const field of typedFields(form)) {
      const values = draft.filter(([name]) => name === field.name).map(([, value]) => value);
      if (isTick(field)) field.checked = values.includes(field.value);
      else if (values.length) field.value = values[0];
    }
    setTimeout(() => form.dispatchEvent(new Event("input", { bubbles: true })), 50);
  }
});

document.addEventListener("recorded", ({ target }) => {
  if (target.dataset?.draft) sessionStorage.removeItem(draftKey(target));
});

document.addEventListener("change", ({ target }) => {
  if (target.type === "radio" && target.form?.matches("[data-pin-follows]")) target.form.elements.pin.focus();
});

let previewRetry;
// A preview that failed still holds the figures for what was typed before, which must not be paid out.
for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
  document.addEventListener(failure, ({ target, detail: { xhr } }) => {
    if (!target.matches("[data-preview]")) return;
    target.closest("form").classList.add("stale");
    const mayPass = xhr.status === 0 || xhr.status >= 500;
    clearTimeout(previewRetry);
    if (mayPass) previewRetry = setTimeout(() => target.isConnected && htmx.trigger(target, "retry"), 1000);
  });
}
document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.matches("[data-preview]")) target.closest("form").classList.remove("stale");
});
