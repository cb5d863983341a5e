// The browser's end of channel.py. Streamlit drops a value that is set while it is busy, so each message
// has an id and stays in the outbox until the server acknowledges it. One batch travels at a time.

const FIRST_RESEND_MS = 2000;
const LAST_RESEND_MS = 15000;
const KEPT_OVER_RELOAD_MS = 60000;

/**
 * `export default channel((root, send, signal) => (view, pending) => { ... })`
 * The outer function runs once. The inner one draws: after each `send`, and whenever the server answers.
 * `pending` lists the messages that `view` does not reflect yet. `signal` aborts when the component goes.
 * A message is resent even after a reload, unless it says `passing: true`, as one that leaves the page should.
 */
function channel(start) {
  return (component) => {
    const line = (component.parentElement.line ??= openLine(component.parentElement, component.data.key, start));
    line.receive(component);
    return () => {
      line.close();
      delete component.parentElement.line;
    };
  };
}

function openLine(parent, key, start) {
  const saved = `limeade-outbox-${key}`;
  let outbox = JSON.parse(sessionStorage.getItem(saved) ?? "[]");
  outbox = outbox.filter((message) => Date.now() - message.sent < KEPT_OVER_RELOAD_MS);
  let component, timer, travelling, pressed, owed;

  const root = parent.appendChild(document.createElement("div"));
  const listening = new AbortController();
  const draw = start(root, send, listening.signal);

  function send(message) {
    const id = crypto.getRandomValues(new BigUint64Array(2)).reduce((text, part) => text + part.toString(16), "");
    outbox.push({ ...message, id, sent: Date.now() });
    flush();
    setTimeout(update); // after Streamlit has sent it, so that the server works while the page is drawn
  }

  function transmit(wait) {
    travelling = outbox[0].id;
    component.setTriggerValue("outbox", [...outbox]);
    timer = setTimeout(transmit, wait, Math.min(2 * wait, LAST_RESEND_MS));
  }

  function flush() {
    sessionStorage.setItem(saved, JSON.stringify(outbox.filter((message) => !message.passing)));
    if (travelling !== outbox[0]?.id) {
      clearTimeout(timer);
      travelling = undefined;
      if (outbox.length) transmit(FIRST_RESEND_MS);
    }
    root.dataset.pending = outbox.length;
  }

  function update() {
    if (listening.signal.aborted) return;
    flush();
    // Nothing moves between a press and its release, or the click would miss.
    owed = pressed;
    if (!pressed) draw(component.data.view, outbox);
  }

  root.addEventListener("pointerdown", ({ target }) => (pressed = Boolean(target.closest("button, a, summary"))));
  for (const type of ["pointerup", "pointercancel", "contextmenu", "blur"]) {
    const release = () => {
      pressed = false;
      setTimeout(() => owed && update());
    };
    window.addEventListener(type, release, { signal: listening.signal });
  }

  return {
    receive(latest) {
      component = latest;
      outbox = outbox.filter((message) => !latest.data.acknowledged.includes(message.id));
      update();
    },
    close() {
      clearTimeout(timer);
      listening.abort();
      root.remove();
    },
  };
}
