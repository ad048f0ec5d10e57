import { all, need, on, parse, showStatus } from "./dom.js";
import { patch } from "./patch.js";
import { keep, recall } from "./storage.js";
import { word } from "./words.js";

let latestCheck = 0;

/** Checks a student's answers without leaving the page, and keeps all that is typed on this device. */
export function enableHomework() {
  on("input", "[data-kept]", (box) => keep(`typed.${box.dataset.kept}`, /** @type {HTMLInputElement} */ (box).value));
  refill();

  const [sheet] = all("#homework");
  if (!sheet) return;
  const studentKey = `student.${sheet.dataset.set}`;
  on("submit", "#homework form", async (form, event) => {
    event.preventDefault();
    keep(studentKey, need(form, "[name=student]", HTMLInputElement).value);
    const feedback = document.activeElement?.closest(".problem")?.querySelector(".feedback");
    await check(sheet);
    if (refill()) await check(sheet);
    feedback?.scrollIntoView({ block: "nearest" });
  });
  on("click", "#not-you", () => keep(studentKey, ""));

  const [name] = /** @type {HTMLInputElement[]} */ (all("#student"));
  const known = recall(studentKey, "");
  if (name && known) {
    name.value = known;
    name.form?.requestSubmit();
  }
}

/** @returns {boolean} whether any empty box got its text back */
function refill() {
  const empty = /** @type {HTMLInputElement[]} */ (all("[data-kept]")).filter((box) => box.value === "");
  for (const box of empty) box.value = recall(`typed.${box.dataset.kept}`, "");
  return empty.some((box) => box.value !== "");
}

/** @param {HTMLElement} sheet */
async function check(sheet) {
  const form = need(sheet, "form", HTMLFormElement);
  const body = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
  const thisCheck = ++latestCheck;
  try {
    const reply = await fetch(form.action, { method: "POST", body });
    const marked = need(parse(await reply.text()), "#homework", HTMLElement);
    if (thisCheck === latestCheck) patch(marked.outerHTML, (name) => name.startsWith("answer"));
  } catch {
    showStatus(word("unreachable"), 5000);
  }
}
