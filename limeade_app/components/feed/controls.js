// Small controls that the components share.

const ICONS = {
  up: "M7 11v9H3v-9h4l4-8c2 0 3 1 3 3l-.5 3H19c1.5 0 2.2 1 2 2.5L19.5 18c-.3 1.3-1 2-2.5 2H7",
  down: "M17 13V4h4v9h-4l-4 8c-2 0-3-1-3-3l.5-3H5c-1.5 0-2.2-1-2-2.5L4.5 6c.3-1.3 1-2 2.5-2h10",
  undo: "M8 4 3 9l5 5M3 9h12a5.5 5.5 0 0 1 0 11h-4",
  redo: "m16 4 5 5-5 5m5-5H9a5.5 5.5 0 0 0 0 11h4",
  close: "m6 6 12 12M18 6 6 18",
  back: "m15 5-7 7 7 7",
  filter: "M3 6h18M7 12h10m-7 6h4",
  more: "M4 11h2v2H4zm7 0h2v2h-2zm7 0h2v2h-2z",
};

const icon = (name) => h("svg:svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("svg:path", { d: ICONS[name] }));
const iconButton = (name, label, onclick, more) =>
  h(`button.${name}.quiet.square`, { type: "button", title: label, "aria-label": label, onclick, ...more }, icon(name));
const tone = (label) => (label > 0 ? "up" : "down");
const twoPlaces = (number) => number.toFixed(2).replace("-", "−");
const field = (label, control, hint) => h("label.field", {}, h("span", {}, label), control, hint && h("small.muted", {}, hint));

/** `options` are [value, text] pairs. */
function select(options, chosen, choose) {
  return h(
    "select",
    { onchange: ({ target }) => choose(target.value) },
    options.map(([value, text]) => h("option", { value, selected: String(value) === String(chosen) }, text)),
  );
}

function tabs(label, options, chosen, choose) {
  return h(
    "nav.tabs",
    { "aria-label": label },
    options.map(([value, text]) => h("button", { "aria-pressed": value === chosen, onclick: () => choose(value) }, text)),
  );
}

function pager(page, pages, go) {
  const turn = (to, words) => h("button", { disabled: to < 1 || to > pages, onclick: () => go(to) }, words);
  const where = h("span.muted", {}, `Page ${page.toLocaleString("en")} of ${pages.toLocaleString("en")}`);
  return pages > 1 && h("nav.pager.row", { "aria-label": "Pages" }, turn(page - 1, "Previous"), where, turn(page + 1, "Next"));
}

/** `next.undo` and `next.redo` say what each would act on. */
function undoButtons(next, send) {
  return Object.entries({ undo: "Undo", redo: "Redo" }).map(([name, verb]) =>
    iconButton(name, next[name] ? `${verb}: ${next[name]}` : verb, () => send({ do: name }), { disabled: !next[name] }),
  );
}

/** The label that `about` will have once the pending messages have arrived. */
function expected(about, label, { pending }) {
  return pending.findLast((sent) => Object.keys(about).every((name) => sent[name] === about[name]))?.label ?? label;
}

/** Two thumbs that send `about` with a label. A second click takes one back; that of a double click does nothing. */
function thumbs(about, label, wording, context) {
  const now = expected(about, label, context);
  return [1, -1].map((sign) =>
    iconButton(tone(sign), wording(sign), ({ detail }) => detail < 2 && context.send({ ...about, label: now === sign ? 0 : sign }), { "aria-pressed": now === sign }),
  );
}

/** The label of each advised term once the pending messages have arrived. */
function termLabels(view, pending) {
  const sent = pending.filter((message) => message.do === "advise");
  return new Map([...view.advice, ...sent].map(({ term, label }) => [term, label]));
}

/** A term with the size of its weight, and thumbs if there is a way to `advise`. A second click takes one back. */
function termRow(term, largest, labels, advise) {
  const label = labels.get(term.text);
  const thumb = (sign, words) =>
    iconButton(tone(sign), `${words} ${term.text}`, () => advise(term.text, label === sign ? 0 : sign), {
      "aria-pressed": label === sign,
    });
  return h(
    "li.term",
    { key: term.text },
    advise && [thumb(1, "More about"), thumb(-1, "Less about")],
    h(
      "span.weight.grow",
      { style: `--share: ${Math.abs(term.size) / largest}`, title: term.text, "data-sign": tone(term.size) },
      h("span.text.clip", {}, term.text),
      h("span.size", {}, term.size.toFixed(Math.max(2, Math.min(2 - Math.floor(Math.log10(largest)), 4))).replace("-", "−")),
    ),
  );
}

function rankChange(before, after) {
  if (!before || !after || before === after) return null;
  const places = Math.abs(before - after).toLocaleString("en");
  const title = `From place ${before} to ${after}`;
  return h(`span.change.${tone(before - after)}`, { title }, `${after < before ? "▲" : "▼"} ${places}`);
}
