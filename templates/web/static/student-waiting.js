// The page before the questions: it waits for the opening, or for Start.
import { post } from "./site.js";

// The instructor may move the opening, so the page keeps asking.
const LOOK_MS = 15_000;
// A little chance spreads out a class that waits for the same second.
const SPREAD_MS = 3000;

const early = document.getElementById("early");
const start = document.getElementById("start");

if (early) {
  const first = JSON.parse(early.dataset.state);
  let timer;

  const lookWithin = (delay) => {
    clearTimeout(timer);
    timer = setTimeout(look, Math.min(delay, LOOK_MS) + SPREAD_MS * Math.random());
  };

  async function look() {
    try {
      const { now, opens } = await post(`${early.dataset.home}/opening`);
      if (opens === first.opens) lookWithin(opens - now);
      else location.reload();
    } catch {
      lookWithin(SPREAD_MS);
    }
  }

  lookWithin(first.opens - first.now);
  addEventListener("online", look);
  document.addEventListener("visibilitychange", () => document.hidden || look());
}

start?.addEventListener("click", async () => {
  try {
    await post(`${start.dataset.home}/start`);
  } catch (refusal) {
    document.getElementById("fault").textContent = refusal.message;
    if (refusal.status !== 409) return;
  }
  history.scrollRestoration = "manual";
  location.reload();
});
// It is disabled until now, since an earlier press would do nothing.
if (start) start.disabled = false;
