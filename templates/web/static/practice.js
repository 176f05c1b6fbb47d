// Working a problem. The server remembers nothing, so each request carries the work so far.
import { boxTexts, enterMovesOn, inputsOf, isTick, setText, watchReadings } from "./form.js";
import { advance, bringIntoView, startPlayers } from "./practice-frames.js";
import "./practice-peek.js";
import { KeptWork, newStep } from "./practice-work.js";
import { post } from "./site.js";

const [steps, trouble, restart, undo, retry] = ["steps", "trouble", "restart", "undo", "retry"].map(
  (id) => document.getElementById(id),
);
const firstStep = steps.innerHTML;
const kept = new KeptWork(steps.dataset.address);
const work = kept.state;

let queue = Promise.resolve();

const posed = () => steps.querySelector(".posed");
const ask = (action, more) =>
  post(steps.dataset.address.replace("/ACTION", `/${action}`), { ...kept.request, ...more });

function remember(changes) {
  kept.remember(changes);
  restart.hidden = !work.done.length && !work.moves.length;
  undo.hidden = !work.earlier;
}

// Quick presses are taken in order, and those meant for a step that has since closed are dropped.
function inTurn(task) {
  const meantFor = posed();
  queue = queue.then(async () => {
    if (posed() !== meantFor) return;
    [trouble.textContent, retry.hidden] = ["", true];
    try {
      await task();
    } catch (error) {
      trouble.textContent = error.message + (error.isPassing ? " Your work is kept." : "");
      retry.hidden = Boolean(steps.children.length) || !error.isPassing;
      if (error.status === 400) restart.hidden = false;
      bringIntoView(trouble, "nearest");
    }
  });
}

function goOn({ done, cards }) {
  remember(newStep([...work.done, done]));
  posed().outerHTML = cards;
  startPlayers(steps);
  showGoal();
  const [closed, next] = [...steps.children].slice(-2);
  // The keyboard goes on from the verdict, through the working, to the next step.
  closed.querySelector(".outcome").focus({ preventScroll: true });
  next.classList.add("arriving");
  bringIntoView(closed, "start");
}

// On a narrow screen the statement is out of sight, so a trace repeats the tree that it must build.
function showGoal() {
  const [goal, tree] = [steps.querySelector(".goal"), document.querySelector("#statement .block-figure")];
  if (!goal || !tree) return;
  goal.append(tree.cloneNode(true));
  goal.hidden = false;
}

function showVerdict() {
  posed().querySelector(".verdict").innerHTML = work.verdict;
  for (const input of inputsOf(posed())) markOff(input, work.off.includes(input.dataset.box));
}

function markOff(input, isOff) {
  input.classList.toggle("off", isOff);
  if (isOff) input.setAttribute("aria-description", "not right");
  else input.removeAttribute("aria-description");
}

async function send(action, more) {
  const attempt = { boxes: boxTexts(posed()), ...more };
  const reply = await ask(action, attempt);
  if (reply.done) return goOn(reply);
  const { verdict = "", off = [], wrong, standing } = reply;
  // The same answer, checked twice, is one wrong try.
  const tried = JSON.stringify(attempt);
  remember({ verdict, off, tried, misses: work.misses + Boolean(wrong && tried !== work.tried) });
  showVerdict();
  if (verdict) bringIntoView(posed().querySelector(".verdict"), "nearest");
  if (!standing) return;
  remember(more);
  advance(posed().querySelector(".player"), standing);
}

function showHints() {
  const [hints, button] = [posed().querySelectorAll(".hints .idea"), posed().querySelector("[data-hint]")];
  if (!button || !work.hints) return;
  hints.forEach((hint, at) => (hint.hidden = at >= work.hints));
  button.textContent = work.hints < hints.length ? "Another hint" : "No more hints";
  button.setAttribute("aria-disabled", work.hints >= hints.length);
}

async function showWork() {
  remember({});
  if (work.done.length || work.moves.length) {
    // The page came with the first step, which must take no answer that is meant for a later one.
    steps.replaceChildren();
    steps.innerHTML = (await ask("resume")).cards;
  }
  startPlayers(steps);
  if (!posed()) return;
  for (const input of inputsOf(steps)) setText(input, work.boxes[input.dataset.box] ?? "");
  showGoal();
  showVerdict();
  showHints();
}

/** On a slow connection, the first step's boxes can be filled before this script runs. */
function keepEarlyTyping() {
  const typed = boxTexts(steps);
  if (work.done.length || !Object.keys(typed).length) return;
  // Half of each of two choices would be nobody's answer.
  remember({ boxes: inputsOf(steps).some(isTick) ? typed : { ...work.boxes, ...typed } });
}

/** Draws the page anew, once `change` has made other work the present work. */
function redraw(change = () => {}) {
  inTurn(() => {
    change();
    steps.innerHTML = firstStep;
    return showWork();
  });
}

steps.addEventListener("submit", (event) => {
  event.preventDefault();
  inTurn(() => send("check"));
});
steps.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const { action, move, hint } = button?.dataset ?? {};
  if (action) inTurn(() => send(action));
  if (move) inTurn(() => send("check", { moves: [...work.moves, move] }));
  if (hint === undefined) return;
  remember({ hints: work.hints + 1 });
  showHints();
});
steps.addEventListener("input", ({ target }) => {
  markOff(target, false);
  // The offer was for the answer as it stood.
  steps.querySelector("[data-action=keep]")?.parentElement.remove();
  const off = work.off.filter((box) => box !== target.dataset.box);
  remember({ boxes: boxTexts(posed()), off, verdict: posed().querySelector(".verdict").innerHTML });
});
// The second click of a double click would land on the button that takes this one's place.
const onPress = (button, action) => button.addEventListener("click", ({ detail }) => detail > 1 || action());
onPress(restart, () => redraw(() => kept.isBlank || kept.swapFor(newStep([]))));
onPress(undo, () => redraw(() => work.earlier && kept.swapFor(work.earlier)));
onPress(retry, () => redraw());
// A page from the back/forward cache is as it was left, but a later one may have gone on since.
addEventListener("pageshow", ({ persisted }) => persisted && redraw(() => kept.recall()));
enterMovesOn(steps);
watchReadings(steps, (_, boxes) => ask("read", { boxes }));
kept.recall();
keepEarlyTyping();
inTurn(showWork);
