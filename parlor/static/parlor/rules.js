// The rule editor: where the focus goes after a change of section, and a warning before a draft is lost.
const ruleEditor = () => document.getElementById("rule-editor");

document.addEventListener("input", ({ target }) => {
  if (target.form === ruleEditor() && target.name.startsWith("r-")) ruleEditor().dataset.dirty = "";
});

document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  const draft = ruleEditor()?.dataset;
  if (draft && detail.xhr.getResponseHeader("HX-Redirect") === draft.afterSaving) delete draft.dirty;
});

addEventListener("beforeunload", (event) => {
  if (ruleEditor()?.matches("[data-dirty]")) event.preventDefault();
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target !== ruleEditor()) return;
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
