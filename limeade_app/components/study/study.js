// A participant's screen: one step at a time.

export default channel((root, send, signal) => {
  let context, ending;

  function begin(view) {
    ending?.abort();
    ending = new AbortController();
    const during = AbortSignal.any([signal, ending.signal]);
    const [draft, keep] = openDraft(view, during);
    const own = { draft, send, expanded: new Set(), lit: null };
    own.change = (change) => {
      change();
      keep();
      render();
    };
    own.finish = (more) => send({ ...draft, do: "answer", ...more });
    if (view.kind === "item") timeItem(own, during);
    if (view.kind === "curate") runClock(own, view.tick, during);
    return own;
  }

  function timeItem(own, during) {
    every(50, during, (seconds) => {
      if (document.hidden || own.isSent) return;
      own.draft.seconds += seconds;
      if (root.querySelector(".text:hover")) own.draft.pointer += seconds;
      if (own.lit != null) own.draft.highlighted[own.lit] += seconds;
    });
  }

  /** The server keeps the time. It hears from an open page every `tick` seconds, and when the time is up. */
  function runClock(own, tick, during) {
    let silent = 0;
    every(500, during, (seconds) => {
      silent += seconds;
      if ((silent >= tick || performance.now() > own.deadline) && !own.isWaiting) {
        silent = 0;
        send({ do: "tick", passing: true });
      }
      if (!root.querySelector("button:active")) render();
    });
  }

  function render() {
    const { view } = context;
    if (view.kind === "curate") return patch(root, clockBar(context));
    const ended = [h("p.muted", {}, "Your completion code"), h("p.code", {}, view.code)];
    patch(
      root,
      h(
        "main.step",
        { key: view.step },
        h("div.row", {}, h("p.grow.muted.clip", {}, view.title), h("progress", { value: String(view.done), "aria-label": "Progress" })),
        h("h2", { tabindex: -1 }, view.heading),
        view.paragraphs.map((text) => h("p.prose", {}, text)),
        view.kind === "item" && judgedItem(context),
        view.kind === "seeds" ? seedPicker(context) : view.kind === "end" ? ended : questionnaire(context),
        view.error && h("p.error", { role: "alert" }, view.error),
        view.kind === "introduction" && h("p.muted", {}, "Your link is yours alone. If you leave, it brings you back to where you were."),
      ),
    );
  }

  return (view, pending) => {
    const isNew = view.step !== context?.view.step;
    if (isNew) context = begin(view);
    if (view !== context.view) context.deadline = performance.now() + 1000 * view.secondsLeft;
    Object.assign(context, { view, isWaiting: pending.length > 0, isSent: pending.some(({ step }) => step === view.step) });
    root.dataset.step = view.step;
    render();
    if (!isNew) return;
    root.scrollIntoView({ block: "start" });
    root.querySelector(".step h2")?.focus({ preventScroll: true });
  };
});
