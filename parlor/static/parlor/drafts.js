// What is typed in a form with `data-draft` outlives a reload. It comes back by itself only while the form's
// mark is the same; once the records behind the form have changed, it is only offered.
const draftKey = (form) => `draft:${form.dataset.draft}`;
const isTick = (field) => ["radio", "checkbox"].includes(field.type);
const typedFields = (form) => [...form.elements].filter((field) => field.name && !["hidden", "password", "submit", "button"].includes(field.type));

function isEdited(field) {
  if (field.options) return [...field.options].some((option) => option.selected !== option.defaultSelected);
  return isTick(field) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
}

function keepTyping(form) {
  const fields = typedFields(form);
  // A form that has been sent once shows what was typed as its defaults.
  const names = fields.filter((field) => "bound" in form.dataset || isEdited(field)).map((field) => field.name);
  const valuesOf = (name) => fields.filter((field) => field.name === name && (!isTick(field) || field.checked)).map((field) => field.value);
  const typed = Object.fromEntries(names.map((name) => [name, valuesOf(name)]));
  sessionStorage.setItem(draftKey(form), JSON.stringify({ typed, key: form.elements.key.value, mark: form.elements.mark.value }));
}

function restoreTyping(form, typed) {
  const values = () => new URLSearchParams(new FormData(form)).toString();
  const before = values();
  for (const field of typedFields(form).filter((field) => field.name in typed)) {
    if (isTick(field)) field.checked = typed[field.name].includes(field.value);
    else field.value = typed[field.name][0];
  }
  // The draft may hold only what was typed while this page loaded, and a tap on that must not be given up.
  if (values() !== before) setTimeout(() => form.dispatchEvent(new Event("input", { bubbles: true })), 50);
}

function offerTyping(form, typed) {
  const offer = document.getElementById("outdated-draft").content.firstElementChild.cloneNode(true);
  offer.querySelector("button").addEventListener("click", () => {
    beforeScreenChange();
    offer.remove();
    restoreTyping(form, typed);
    keepTyping(form);
  });
  (form.querySelector(".dialog-body") ?? form).prepend(offer);
}

document.addEventListener("input", ({ target: { form } }) => {
  if (form?.dataset.draft) keepTyping(form);
});

htmx.onLoad((root) => {
  for (const form of root.querySelectorAll("form[data-draft]:not([data-bound])")) {
    const { typed, key, mark } = JSON.parse(sessionStorage.getItem(draftKey(form))) ?? {};
    if (!typed) continue;
    if (mark === form.elements.mark.value) {
      // With its old key, a form whose answer was lost can be sent again and is still recorded once.
      form.elements.key.value = key;
      restoreTyping(form, typed);
    } else offerTyping(form, typed);
  }
});

function dropDraft(form) {
  if (form.dataset?.draft) sessionStorage.removeItem(draftKey(form));
}
document.addEventListener("recorded", ({ target }) => dropDraft(target));
