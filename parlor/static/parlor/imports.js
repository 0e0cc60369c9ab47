// A browser sees no change when the same file is chosen again after mending, so forget the earlier choice.
document.addEventListener("click", ({ target }) => {
  if (!target.matches(".upload [type=file]")) return;
  target.value = "";
  target.form.querySelector("[aria-live]").replaceChildren();
});
