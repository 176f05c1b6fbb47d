// Sends a student's photographs one by one, and hands in the readings that they have checked.
import { post } from "./site.js";

const REFUSED = "stepmark-refused-photographs";
const MINUTES_TO_WAIT = 5;
const RETRY_MS = 4000;
const MOST_TRIES = 4;

const [chooser, sending, refused, form] = ["files", "sending", "refused", "readings"].map((id) =>
  document.getElementById(id),
);

function showRefusals(messages) {
  const notice = (textContent) => Object.assign(document.createElement("p"), { className: "notice bad", textContent });
  refused.replaceChildren(...messages.map(notice));
}

async function send(file, tries = 1) {
  const { address, largest, tooLarge } = chooser.dataset;
  if (file.size > Number(largest)) throw new Error(tooLarge);
  try {
    await post(address, {}, { body: file, headers: {}, signal: AbortSignal.timeout(MINUTES_TO_WAIT * 60_000) });
  } catch (refusal) {
    if (!refusal.isPassing || tries === MOST_TRIES) throw refusal;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    await send(file, tries + 1);
  }
}

chooser.addEventListener("change", async () => {
  const [files, messages] = [[...chooser.files], []];
  chooser.disabled = true;
  for (const [at, file] of files.entries()) {
    sending.textContent = `Reading photograph ${at + 1} of ${files.length}…`;
    await send(file).catch((refusal) => messages.push(`${file.name}: ${refusal.message}`));
    showRefusals(messages);
  }
  Object.assign(chooser, { disabled: false, value: "" });
  sending.textContent = "";
  if (messages.length === files.length) return;
  history.replaceState({ [REFUSED]: messages }, "");
  location.reload();
});
// It is disabled until now, since files chosen earlier would not be sent.
chooser.disabled = false;

showRefusals(history.state?.[REFUSED] ?? []);
history.replaceState(null, "");

const textIn = (input) => (input.type === "checkbox" ? (input.checked ? "x" : "") : input.value);
const isTouched = (input) =>
  input.type === "checkbox" ? input.checked !== input.defaultChecked : input.value !== input.defaultValue;

// What the student has said of each box outlasts a reload, such as the next photograph brings.
function checkReadings() {
  const { home, sheet, shown, missing } = form.dataset;
  const key = `stepmark-photos-${sheet}`;
  const tiles = [...form.querySelectorAll(".reading")];
  const [button, fault] = [form.querySelector("button"), form.querySelector("#fault")];
  const boxes = {};

  async function showProblems() {
    const { problems } = await post(`${home}/photos/read`, { boxes });
    for (const tile of tiles) {
      const problem = problems[tile.dataset.id];
      tile.querySelector(".problem").textContent = problem ? `Not read: ${problem}` : "";
    }
  }

  function note(tile) {
    boxes[tile.dataset.id] = textIn(tile.querySelector(".text"));
    tile.querySelectorAll(".sure input").forEach((sure) => (sure.checked = true));
  }

  form.addEventListener("input", ({ target }) => {
    const tile = target.closest(".reading");
    if (!tile || (target.closest(".sure") && !target.checked)) return;
    note(tile);
    sessionStorage.setItem(key, JSON.stringify(boxes));
  });
  form.addEventListener("change", ({ target }) => target.matches(".text") && showProblems().catch(() => {}));
  // A phone's Go key would use up an attempt.
  form.addEventListener("keydown", (event) => event.key === "Enter" && event.target.matches("input") && event.preventDefault());

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    button.disabled = true;
    try {
      await post(`${home}/photos/hand-in`, { shown: JSON.parse(shown), without: JSON.parse(missing), boxes });
      location.assign(`${home}/receipt`);
      sessionStorage.removeItem(key);
    } catch (refusal) {
      fault.textContent = refusal.message;
    }
    button.disabled = false;
  });

  const kept = JSON.parse(sessionStorage.getItem(key) ?? "{}");
  for (const tile of tiles) {
    const [input, text] = [tile.querySelector(".text"), kept[tile.dataset.id]];
    // On a slow connection, the student may have begun before this script ran.
    if ([...tile.querySelectorAll("input")].some(isTouched)) note(tile);
    else if (text !== undefined) {
      Object.assign(input, input.type === "checkbox" ? { checked: Boolean(text) } : { value: text });
      note(tile);
    }
  }
  sessionStorage.setItem(key, JSON.stringify({ ...kept, ...boxes }));
  if (Object.keys(boxes).length) showProblems().catch(() => {});
}

if (form) checkReadings();
