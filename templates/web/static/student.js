// The open exam: saving as the student types, the countdown, and handing in.
import { enterMovesOn, inputsOf, isTick, offerClearing, sayWhenFull } from "./form.js";
import { showReadings, stepsIn, watchReadings } from "./form.js";
import { post } from "./site.js";
import { Clock } from "./student-clock.js";
import { Draft } from "./student-draft.js";
import { listGaps, offerSubmitting } from "./student-submit.js";
import { offerVersions } from "./student-versions.js";

const SAVE_MS = 2000;
const LOOK_MS = 30_000;
const LONGEST_RETRY_MS = 10_000;
// So near the deadline, a change cannot wait for its turn.
const LAST_MOMENTS_MS = 10_000;

const byId = (id) => document.getElementById(id);
const root = byId("exam");
const { home, sheet } = root.dataset;
const clock = new Clock();
const draft = new Draft(root, sheet);
const readAgain = watchReadings(root, (step, boxes) => post(`${home}/read`, { sheet, step, boxes }));
const showVersions = offerVersions(changed);

let timer, due = Infinity, inFlight = null, failures = 0, isOver = false, others = {};

function saveWithin(delay) {
  if (isOver || performance.now() + delay >= due) return;
  clearTimeout(timer);
  [timer, due] = [setTimeout(save, delay), performance.now() + delay];
}

function plan() {
  if (failures) saveWithin(Math.min(LONGEST_RETRY_MS, 500 * 2 ** failures, clock.left / 3 + 1000));
  else if (draft.waiting) saveWithin(clock.left < LAST_MOMENTS_MS ? 100 : SAVE_MS);
  // At the deadline it asks the server, which may have given more time.
  else saveWithin(Math.min(LOOK_MS, clock.left + 300));
}

/** One request at a time, so that an old reply never follows a newer one. */
function save() {
  clearTimeout(timer);
  due = Infinity;
  inFlight ??= send().finally(() => {
    inFlight = null;
    plan();
  });
  return inFlight;
}

async function send() {
  if (isOver) return;
  const changes = draft.changes;
  try {
    const state = await post(`${home}/draft`, { sheet, changes });
    const stale = [...(failures ? draft.stepsOf(changes) : []), ...take(state, changes)];
    failures = 0;
    say("");
    Promise.all(stale.map(readAgain)).then(() => listGaps(root));
  } catch (refusal) {
    failures += 1;
    if (refusal.status === 409) await end(refusal.message);
    else say(refusal.isPassing ? withoutConnection() : refusal.message);
  }
}

async function saveWaiting() {
  await inFlight;
  while (draft.waiting && !isOver) {
    await save();
    if (failures) return;
  }
}

function take(state, sent) {
  clock.set(state);
  if (byId("ends") && state.ends) byId("ends").textContent = state.ends;
  if (byId("unsent")) byId("unsent").hidden = !state.unsent;
  if (byId("becomes-late")) byId("becomes-late").hidden = !state.would_become_late;
  others = state.others;
  return draft.merge(state.boxes, sent);
}

function changed(input, rejected) {
  draft.typed(input, clock.now, rejected);
  if (rejected) readAgain(input.closest("[data-step]"));
  say();
  plan();
}

function withoutConnection() {
  if (!clock.left) return "There is no connection. What was saved before the deadline counts.";
  const kept = draft.isKeptHere ? "are kept on this device" : "are kept while this page is open";
  const advice = "Do not reload or close this page: it cannot open again without one.";
  return `There is no connection. ${advice} Go on: your changes ${kept}, and are sent when it is back.`;
}

function say(trouble) {
  if (trouble !== undefined && byId("trouble").textContent !== trouble) {
    byId("trouble").textContent = trouble;
  }
  const undecided = draft.undecided(others);
  showVersions(undecided);
  byId("undecided").hidden = !undecided.size;
  const saved = undecided.size ? "Saved, in two versions" : "Saved";
  byId("saving").textContent = !draft.waiting ? saved : failures ? "Not saved yet" : "Saving…";
}

/** Changes that came too late are kept for staff. If they cannot be, the page stays to show them. */
async function end(why) {
  isOver = true;
  for (const input of inputsOf(root)) input[isTick(input) ? "disabled" : "readOnly"] = true;
  try {
    while (draft.waiting) {
      const changes = draft.changes;
      await post(`${home}/leftovers`, { sheet, changes });
      draft.confirm(changes);
    }
    return location.replace(home);
  } catch {
    byId("confirm").close();
    byId("submit").hidden = true;
  }
  const boxes = draft.waiting === 1 ? "1 box" : `${draft.waiting} boxes`;
  say(`${why} Your last changes to ${boxes} may have come too late to count. `);
  byId("saving").textContent = "Not saved";
  const link = Object.assign(document.createElement("a"), { href: home, textContent: "Go on" });
  byId("trouble").append(link);
}

/** Changes that go with it stay in storage, where the next page checks that they arrived. */
async function handIn() {
  if (isOver) return;
  if (draft.waiting > Object.keys(draft.changes).length) throw new Error("Not all is saved yet. Try again.");
  await post(`${home}/hand-in`, { sheet, changes: draft.changes });
  isOver = true;
  location.replace(`${home}/receipt`);
}

function saveOnLeaving() {
  if (!draft.waiting || isOver) return;
  // If it fails, the changes are still in this browser's storage.
  post(`${home}/draft`, { sheet, changes: draft.changes }, { keepalive: true }).catch(() => {});
}

const first = JSON.parse(root.dataset.state);
// The page may have been slow to load, and the server's clock has gone on.
const sent = performance.getEntriesByType("navigation")[0]?.responseStart ?? performance.now();
first.now += Math.round(performance.now() - sent);
clock.set(first);
draft.restore(clock.now);
take(first);
say("");
for (const step of stepsIn(root)) showReadings(step, first.readings[step.dataset.step] ?? {});
draft.stepsOf(draft.changes).forEach(readAgain);
if (draft.waiting) save();
else plan();

enterMovesOn(root);
offerClearing(root);
sayWhenFull(root);
offerSubmitting(root, { save, saveWaiting, handIn });
root.addEventListener("input", ({ target }) => changed(target));
byId("undecided").querySelector("button").addEventListener("click", () => {
  root.querySelector(".versions blockquote").focus();
});
addEventListener("online", save);
addEventListener("offline", save);
addEventListener("focus", () => saveWithin(0));
addEventListener("pagehide", saveOnLeaving);
document.addEventListener("visibilitychange", () => (document.hidden ? saveOnLeaving() : save()));
addEventListener("beforeunload", (event) => {
  if (!isOver && (failures || (draft.waiting && !draft.isKeptHere))) event.preventDefault();
});

function tick() {
  if (clock.isInDoubt && !failures) save();
  clock.show(byId("clock"), byId("warning"));
}
tick();
setInterval(tick, 500);
