// What the user typed outlasts the example and a reload. It stays in this tab, until that closes.

const EXAMPLE = {
  title: "Heat Pumps and Battery Storage in Older Houses",
  text:
    "We followed forty older houses through two winters after their gas boilers were replaced " +
    "by air-source heat pumps. Half of the houses also had battery storage, charged overnight " +
    "on a time-of-use tariff. The heat pumps raised electricity use by a third, but battery " +
    "storage moved most of it away from the evening, so peak demand hardly changed. Wall " +
    "insulation did more for the electricity bill than the size of the heat pump did.",
};
const KEY = "kptk-draft";

const form = document.getElementById("extract");
const { title, text, restore } = form.elements;
const fields = [...form.querySelectorAll("input, textarea, select")];
let setAside = [];

function save() {
  restore.hidden = !setAside.length;
  const values = Object.fromEntries(fields.map((field) => [field.id, field.value]));
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ values, setAside }));
  } catch {
    // Storage is switched off or full, and the page works without it.
  }
}

function saved() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY));
  } catch {
    return null;
  }
}

// Returns what it replaces, in a list that is empty if that was not the user's own.
function replaceWith(other) {
  const old = { title: title.value, text: text.value };
  [title.value, text.value] = [other.title, other.text];
  const isExample = old.title === EXAMPLE.title && old.text === EXAMPLE.text;
  return isExample || !(old.title + old.text).trim() ? [] : [old];
}

export function showExample() {
  setAside.push(...replaceWith(EXAMPLE));
  form.dispatchEvent(new Event("input"));
}

export function restoreText() {
  setAside.unshift(...replaceWith(setAside.pop()));
  form.dispatchEvent(new Event("input"));
  text.focus();
}

// Call it again for a field that gets its choices later.
export function recall(...wanted) {
  for (const field of wanted) {
    const value = earlier?.values[field.id];
    const isOffered = !field.options || [...field.options].some((own) => own.value === value);
    if (value && isOffered) field.value = value;
    if (field.value) field.closest("details")?.setAttribute("open", "");
  }
}

const earlier = saved();
setAside = earlier?.setAside ?? [];
restore.hidden = !setAside.length;
recall(...fields);
form.addEventListener("input", save);
