// Requests, and their failures in the page's own words.

const labelOf = (name) => document.getElementById(name)?.labels?.[0]?.firstChild.data.trim();

// The server names fields as a program sends them, and its remedies are for programmers.
function explained(status, { cause = "", remedy = "" }) {
  if (status === 413) {
    const limit = cause.match(/[\d,]+ bytes/)?.[0];
    return `The text is too long for this server${limit ? `, which takes ${limit}` : ""}. Send it in parts.`;
  }
  if (status === 429) return "The server is busy. Try again in a moment.";
  if (status !== 422 || !cause) return `The server could not do that (error ${status}). Try again.`;
  const message = /openapi|--/.test(remedy) ? `${cause}.` : `${cause}. ${remedy}.`;
  return message
    .replace(/^(\w+)(?:\[\d+\])?:/, (whole, name) => (labelOf(name) ? `${labelOf(name)}:` : whole))
    .replace(/\b[a-z]+_[a-z]+\b/g, (name) => labelOf(name) ?? name)
    .replace(": string should", ": each should")
    .replace(": input should", " should")
    .replace(/^./, (letter) => letter.toUpperCase());
}

export async function call(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server does not answer. Try again when it is running.");
  });
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  throw new Error(explained(response.status, body ?? {}));
}

export function tell(status, message, failed = false) {
  status.classList.toggle("failed", failed);
  status.textContent = message;
  if (failed) status.scrollIntoView({ block: "nearest" });
}

// Shows how the work goes, and drops an answer that a later request has overtaken.
export function onSubmit(form, ask, show, fail) {
  const status = form.querySelector(".status");
  let latest = 0;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const turn = ++latest;
    tell(status, "Working…");
    const outcome = await ask().catch((error) => error);
    if (turn !== latest) return;
    if (outcome instanceof Error) {
      fail();
      tell(status, outcome.message, true);
    } else {
      tell(status, show(outcome));
    }
  });
}
