// What a participant has done on a step before sending it. It survives a reload and a closed tab.

function openDraft(view, signal) {
  const name = `limeade-study-${view.who}`;
  const saved = JSON.parse(localStorage.getItem(name));
  const empty = { step: view.step, answers: view.questions.map(() => null), seeds: [], seconds: 0, pointer: 0, highlighted: view.values?.map(() => 0) };
  const draft = saved?.step === view.step ? saved : empty;
  const keep = () => (view.kind === "end" ? localStorage.removeItem(name) : localStorage.setItem(name, JSON.stringify(draft)));
  keep();
  window.addEventListener("pagehide", keep, { signal });
  return [draft, keep];
}

/** Calls `run` with the seconds since its last call, until `signal` aborts. A sleeping computer adds little. */
function every(milliseconds, signal, run) {
  let last = performance.now();
  const timer = setInterval(() => {
    const now = performance.now();
    run(Math.min(now - last, 5000) / 1000);
    last = now;
  }, milliseconds);
  signal.addEventListener("abort", () => clearInterval(timer));
}
