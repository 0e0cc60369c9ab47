// A preview is blurred while it is out of date, and its form is not sent until it has caught up.
// A tap made meanwhile is kept, and goes through as soon as the new figures are on the screen.
const FOLLOWS_TYPING = "[data-preview=typing]";
// For each preview, the request that is fetching it for what is typed now.
const currentRequests = new WeakMap();
let waitingTap;
let previewRetry;

// A list whose options are all unmarked counts as edited from the start.
const isTypedIn = (field) => !field.options && isEdited(field);

function endWait() {
  const tap = waitingTap;
  waitingTap = undefined;
  tap?.button.removeAttribute("aria-busy");
  return tap;
}

function giveUpTap(why = failureLine.dataset.unsent) {
  const tap = endWait();
  if (tap) noteFailedSave(tap.save, tap.name, why);
}

function previewCame(preview, form) {
  form.classList.remove("stale", "outdated");
  if (waitingTap?.preview === preview) endWait().button.click();
}

// It still holds the figures for what was typed before, which must not be paid out.
function previewFailed(preview, form, xhr) {
  form.classList.add("stale");
  if (waitingTap?.preview === preview) giveUpTap(eventsIn(xhr).refused?.message ?? (ownErrorIn(xhr) || undefined));
  const mayPass = xhr.status === 0 || xhr.status >= 500;
  clearTimeout(previewRetry);
  if (mayPass) previewRetry = setTimeout(() => preview.isConnected && htmx.trigger(preview, "retry"), 1000);
}

document.addEventListener("input", ({ target }) => {
  const form = target.closest("form");
  const preview = form?.querySelector(FOLLOWS_TYPING);
  if (!preview || target.name?.startsWith?.("approver")) return;
  form.classList.add("outdated");
  currentRequests.delete(preview);
  // A waiting tap applied only to what had been typed before it.
  if (waitingTap?.preview === preview) giveUpTap();
});

document.addEventListener("htmx:beforeRequest", ({ target: preview, detail: { xhr } }) => {
  if (!preview.matches("[data-preview]")) return;
  const form = preview.closest("form");
  currentRequests.set(preview, xhr);
  function ended() {
    if (currentRequests.get(preview) !== xhr) return;
    currentRequests.delete(preview);
    if (!preview.isConnected) return waitingTap?.preview === preview && giveUpTap();
    if (faultOf(xhr) || eventsIn(xhr).refused) previewFailed(preview, form, xhr);
    else previewCame(preview, form);
  }
  for (const ending of ["load", "error", "timeout"]) xhr.addEventListener(ending, ended);
});

document.addEventListener("submit", (event) => {
  const { target: form, submitter: button } = event;
  if (!form.matches(".outdated")) return;
  event.preventDefault();
  event.stopPropagation();
  if (waitingTap || !button) return;
  const preview = form.querySelector(FOLLOWS_TYPING);
  // Safari ignores FormData's second argument before 16.4.
  const values = new FormData(form);
  if (button.name) values.append(button.name, button.value);
  const save = saveOf(form.getAttribute("action") ?? location.href, values);
  waitingTap = { preview, button, save, name: nameOfAction(button) };
  button.setAttribute("aria-busy", "true");
  if (!currentRequests.has(preview)) htmx.trigger(preview, "retry");
}, true);

// htmx starts to listen only once the page has loaded, so it is told of what was typed, and tapped, before that.
document.addEventListener("DOMContentLoaded", () => {
  const tap = endWait();
  const listeners = [...document.querySelectorAll("[data-preview], [hx-trigger^=input]")];
  for (const target of new Set(listeners.map((listener) => listener.closest("input, form")))) {
    const fields = target.elements ? typedFields(target) : [target];
    if (fields.some(isTypedIn)) target.dispatchEvent(new Event("input", { bubbles: true }));
  }
  tap?.button.click();
});

document.getElementById("dialog").addEventListener("close", () => giveUpTap());
addEventListener("pagehide", () => giveUpTap());
