// The on-screen keypad, and the keyboard or keyboard-type card scanner beside it.
const SCAN_GAP_MS = 1000;
let scanned = "";
let scannedAt = 0;

const keypad = () => document.getElementById("keypad");
const padFields = () => [...keypad().querySelectorAll("[data-least]")];
const activeField = () => keypad().querySelector(".active");
const isFilled = (field) => field.value.length >= field.dataset.least;
const nextField = () => padFields().find((field) => field !== activeField() && !isFilled(field));

function activate(field) {
  for (const other of padFields()) other.classList.toggle("active", other === field);
  const go = keypad().querySelector("[data-go]");
  go.textContent = nextField() ? go.dataset.next : go.dataset.last;
  go.disabled = !isFilled(field);
}

function typeDigit(digit) {
  const field = activeField();
  if (field.value.length < field.dataset.most) field.value += digit;
  activate(field);
}

function erase() {
  const field = activeField();
  const before = padFields()[padFields().indexOf(field) - 1];
  if (!field.value && before) return activate(before);
  field.value = field.value.slice(0, -1);
  activate(field);
}

function goOn() {
  if (!isFilled(activeField())) return;
  if (nextField()) activate(nextField());
  else htmx.trigger(keypad(), "submit");
}

function readyKeypad() {
  if (keypad() && !activeField()) activate(padFields().find((field) => !isFilled(field)));
}

readyKeypad();
document.addEventListener("htmx:afterSwap", readyKeypad);

document.addEventListener("focusin", ({ target }) => {
  if (target.matches("[data-least]")) activate(target);
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-digit]")) typeDigit(target.dataset.digit);
  if (target.matches("[data-erase]")) erase();
  if (target.matches("[data-go]")) goOn();
});

// A card's code starts with a letter, which tells a scan from a typed number.
function readsAsScan({ key }) {
  const form = document.getElementById("scan");
  if (Date.now() - scannedAt > SCAN_GAP_MS) scanned = "";
  if (scanned && (key === "Enter" || key === "Tab")) {
    form.elements.card.value = scanned;
    htmx.trigger(form, "submit");
    scanned = form.elements.card.value = "";
    return true;
  }
  if (!(scanned ? /^[a-z0-9]$/i : /^[a-z]$/i).test(key)) return false;
  scanned += key;
  scannedAt = Date.now();
  return true;
}

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:read-write");
  if (isTyping || event.ctrlKey || event.metaKey || !document.getElementById("scan")) return;
  if (readsAsScan(event)) return event.preventDefault();
  if (!keypad()) return;
  if (/^[0-9]$/.test(event.key)) typeDigit(event.key);
  else if (event.key === "Backspace") erase();
  else if (event.key === "Enter" && !event.target.matches("button")) goOn();
  else return;
  event.preventDefault();
  activeField().focus();
});
