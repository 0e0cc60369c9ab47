// The rule editor: a draft that outlives a reload, and where the focus goes after a change of section.
const ruleEditor = () => document.getElementById("rule-editor");
const restoredNotice = document.getElementById("restored-draft");
const keptUnder = `rules:${restoredNotice?.dataset.keptUnder}`;
const PARTS_OF_A_DRAFT = /^(r-|example-|period-|(base|based_on|section)$)/;

function keepDraft() {
  if (!ruleEditor().matches("[data-dirty]")) return sessionStorage.removeItem(keptUnder);
  const parts = [...new FormData(ruleEditor())].filter(([name]) => PARTS_OF_A_DRAFT.test(name));
  sessionStorage.setItem(keptUnder, JSON.stringify(Object.fromEntries(parts)));
}

function forgetDraft() {
  delete ruleEditor().dataset.dirty;
  sessionStorage.removeItem(keptUnder);
}

async function restoreDraft() {
  const [form, kept] = [ruleEditor(), JSON.parse(sessionStorage.getItem(keptUnder))];
  if (!form || !kept) return;
  const values = { ...kept, do: "check", csrfmiddlewaretoken: form.elements.csrfmiddlewaretoken.value };
  form.inert = true;
  try {
    await htmx.ajax("POST", form.action, { source: restoredNotice, target: form, swap: "outerHTML", values });
  } finally {
    form.inert = false;
    restoredNotice.hidden = false;
  }
}

document.addEventListener("DOMContentLoaded", restoreDraft);

document.addEventListener("input", ({ target }) => {
  if (!target.form || target.form !== ruleEditor()) return;
  if (target.name.startsWith("r-")) ruleEditor().dataset.dirty = "";
  keepDraft();
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-discards-draft]")) forgetDraft();
});

document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  if (detail.xhr.getResponseHeader("HX-Redirect") === ruleEditor()?.dataset.afterSaving) forgetDraft();
});

// Closing the tab does lose the draft.
addEventListener("beforeunload", (event) => {
  if (ruleEditor()?.matches("[data-dirty]")) event.preventDefault();
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target !== ruleEditor()) return;
  keepDraft();
  const { action } = target.dataset;
  const section = target.querySelector(".rule-section");
  if (action === "what-if") return document.getElementById("what-if")?.scrollIntoView({ block: "nearest" });
  if (action === "save") return section.querySelector("[role=alert], .problem")?.scrollIntoView({ block: "center" });
  if (action.startsWith("add:") && action !== "add:rates") {
    const rows = document.getElementById(`add-${action.slice(4)}`).previousElementSibling;
    return rows?.lastElementChild.querySelector("input, select")?.focus();
  }
  if (!/^(show:|add:rates|remove:rates\.\d+$)/.test(action)) return;
  scrollTo(0, 0);
  (section.querySelector("[aria-invalid=true], .problem[tabindex]") ?? section.querySelector("h2")).focus();
});
