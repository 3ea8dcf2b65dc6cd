// A page cannot write to the marks file, so it writes the entries for the grader to paste there.
const panel = document.getElementById("marks");
const lines = panel.querySelector("textarea");
const forms = new Map();
let copied = true;

// A JSON string is a TOML string, once DEL is escaped.
const quoted = (text) => JSON.stringify(text).replaceAll("\x7f", "\\u007f");

function entry([button, form]) {
  const { question, student, answer, carried } = button.dataset;
  const [points, comment] = form.querySelectorAll("input");
  const given = points.value && points.checkValidity();
  if (!given && !comment.value.trim()) return "";
  const fields = Object.entries({ question, student, answer, comment: comment.value.trim() })
    .filter(([, value]) => value)
    .map(([name, value]) => `${name} = ${quoted(value)}\n`);
  if (carried) fields.push(`carried = ${carried}\n`);
  return `\n[[mark]]\n${fields.join("")}${given ? `points = ${Number(points.value.replace(",", "."))}\n` : ""}`;
}

function open(button) {
  if (!forms.has(button)) {
    const form = document.getElementById("entry").content.firstElementChild.cloneNode(true);
    button.parentElement.after(form);
    forms.set(button, form);
  }
  forms.get(button).querySelector("input").focus();
}

document.addEventListener("click", ({ target }) => {
  if (target.dataset.question) open(target);
  if (target.id === "copy") {
    lines.select();
    document.execCommand("copy"); // navigator.clipboard is not offered to every page opened from a file
  }
});
document.addEventListener("input", ({ target }) => {
  if (!target.closest(".entry")) return;
  target.reportValidity();
  lines.value = [...forms].map(entry).join("");
  lines.scrollTop = lines.scrollHeight;
  panel.hidden = copied = !lines.value;
});
lines.addEventListener("copy", () => (copied = true));
addEventListener("beforeunload", (event) => copied || event.preventDefault());
