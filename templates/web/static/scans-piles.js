// Sends a pile's files one by one, and shows how far the server has read each.

const CUT_OFF = "The reading stopped part way. Send the file again, and it goes on from there.";
const TOO_LARGE = "It is too large. Scan the pile in parts, or use `stepmark scan`.";

const [chooser, working, outcomes] = ["files", "working", "outcomes"].map((id) => document.getElementById(id));
const [status, bar] = [working.querySelector("span"), working.querySelector("progress")];

function tell(textContent, tone) {
  outcomes.append(Object.assign(document.createElement("p"), { className: `notice ${tone}`, textContent }));
}

async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

// Gives the reply's last line.
async function send(file) {
  const { address, largest } = chooser.dataset;
  if (file.size > Number(largest)) return { error: TOO_LARGE };
  status.textContent = `Sending ${file.name}.`;
  bar.removeAttribute("value");
  const response = await fetch(`${address}?${new URLSearchParams({ name: file.name })}`, { method: "POST", body: file });
  if (!response.ok) return response.status === 413 ? { error: TOO_LARGE } : response.json();
  for await (const line of linesOf(response)) {
    if (!line.of) return line;
    status.textContent = `Reading ${file.name}.`;
    bar.value = line.done / line.of;
  }
  return {};
}

chooser.addEventListener("change", async () => {
  const files = [...chooser.files];
  [chooser.disabled, working.hidden] = [true, false];
  for (const file of files) {
    const { said, faults = [], error = CUT_OFF } = await send(file).catch(() => ({}));
    const message = said ?? error;
    tell(message.startsWith(file.name) ? message : `${file.name}: ${message}`, said ? "good" : "bad");
    for (const fault of faults) tell(fault, "wait");
  }
  [chooser.disabled, chooser.value, working.hidden] = [false, "", true];
});
// It is disabled until now, since files chosen earlier would not be sent.
chooser.disabled = false;

addEventListener("beforeunload", (event) => chooser.disabled && event.preventDefault());
