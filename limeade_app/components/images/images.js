// The Images page: a gallery to label, one photo's superpixels to advise on, and what the last action changed.

const NUMBERED = 4; // superpixels that show their contribution
const photoCount = (number) => `${number.toLocaleString("en")} photo${number === 1 ? "" : "s"}`;
const withSign = (number) => `${number > 0 ? "+" : ""}${twoPlaces(number)}`;
const side = (label) => (label > 0 ? "for" : "against");

function labelButtons(photo, context) {
  const { name } = context.view;
  return thumbs({ do: "label", name, photo: photo.id }, photo.label, (sign) => `Shows ${sign < 0 ? "no " : ""}${name}`, context);
}

/** A thumbnail that opens its photo. One with a `path` has that superpixel outlined. */
function tile(photo, { view, send }, ...caption) {
  const { id, name, src, width, height, path } = photo;
  const onclick = () => send({ do: "open", photo: id, passing: true });
  return h(
    "li.tile",
    { key: id, "data-photo": id },
    h(
      "button.thumbnail",
      { title: name, "aria-label": `Open ${name}`, "aria-current": id === view.photo, onclick },
      h(
        "svg:svg",
        { viewBox: `0 0 ${width} ${height}` },
        h("svg:image", { href: src, width, height }),
        path && h("svg:path.match", { d: path, transform: `scale(${width / 100} ${height / 100})` }),
      ),
    ),
    h("div.caption.row", {}, caption),
  );
}

const score = (photo) => h("span.size.grow", { "data-predicted": photo.score > 0.5 }, photo.score !== null && twoPlaces(photo.score));

function gallery(context) {
  const { view, send } = context;
  const list = (changed) => send({ do: "list", tab: view.tab, q: view.q, page: 1, passing: true, ...changed });
  const titles = { likely: view.predicted === null ? "All" : "Most likely", unsure: "Least sure", annotated: "Annotated", taught: "Taught" };
  return h(
    "section.gallery",
    { "aria-label": "Photos" },
    tabs("Lists", view.tabs.map((tab) => [tab, titles[tab]]), view.tab, (tab) => list({ tab })),
    h("input", { type: "search", value: view.q, maxlength: 200, placeholder: "File name", "aria-label": "Find by file name", onchange: ({ target }) => list({ q: target.value }) }),
    view.gallery.length ? h("ul.tiles", {}, view.gallery.map((photo) => tile(photo, context, score(photo), labelButtons(photo, context)))) : h("p.muted", {}, "No photo here."),
    pager(view.page, view.pages, (page) => list({ page })),
  );
}

function superpixels(context) {
  const { view, send, brush } = context;
  const { id, src, name, width, height, superpixels: parts } = view.opened;
  const sizes = parts.map(({ size }) => Math.abs(size)).sort((a, b) => b - a);
  const drawn = parts.map(({ path, x, y, size, label }, superpixel) => {
    const about = { do: "advise", name: view.name, photo: id, superpixel };
    const now = expected(about, label, context);
    const onclick = () => send({ ...about, label: now === brush ? 0 : brush });
    const onkeydown = (event) => {
      if (![" ", "Enter"].includes(event.key)) return;
      event.preventDefault();
      onclick();
    };
    const words = `Superpixel ${superpixel + 1}${size ? `: ${withSign(size)}` : ""}${now ? `, advised ${side(now)}` : ""}`;
    const numbered = size !== 0 && Math.abs(size) >= sizes.slice(0, NUMBERED).at(-1);
    return {
      shape: h(
        "svg:path.superpixel",
        { d: path, role: "button", tabindex: 0, "aria-label": words, "aria-pressed": now !== 0, "data-sign": tone(size), style: `--share: ${Math.abs(size) / (sizes[0] || 1)}`, onclick, onkeydown },
        h("svg:title", {}, words),
      ),
      badge: (now !== 0 || numbered) && h("span.badge.row", { style: `left: ${x}%; top: ${y}%`, "data-sign": now !== 0 && tone(now) }, now !== 0 && icon(tone(now)), numbered && withSign(size)),
    };
  });
  return h(
    "div.stage",
    { style: `--ratio: ${width / height}`, "data-bare": !context.tinted },
    h("img", { src, alt: name }),
    h("svg:svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, drawn.map(({ shape }) => shape)),
    drawn.map(({ badge }) => badge),
  );
}

function openedPhoto(context) {
  const { view, brush, tinted, choose } = context;
  const { opened, name } = view;
  const brushButton = (sign) =>
    h(`button.${tone(sign)}`, { "aria-pressed": brush === sign, onclick: () => choose({ brush: sign }) }, icon(tone(sign)), `Speaks ${side(sign)}`);
  return h(
    "section.opened",
    { "aria-label": "Opened photo" },
    h("header.row", {}, h("h3.clip", {}, opened.name), score(opened), labelButtons(opened, context)),
    h("div.brushes.row.wrap", {}, h("span", {}, "Click a superpixel that"), [1, -1].map(brushButton)),
    superpixels(context),
    opened.score !== null &&
      h(
        "label.legend.row.muted",
        { title: "How far the score's log-odds fall when the superpixel is left out of the photo's features" },
        h("input", { type: "checkbox", checked: tinted, onchange: ({ target }) => choose({ tinted: target.checked }) }),
        h("span", {}, "Contributions: ", h("i", { "data-sign": "up" }), " raises the score, ", h("i", { "data-sign": "down" }), " lowers it"),
      ),
    opened.neighbours.map(({ label, count, closest }) =>
      h(
        "section.neighbours",
        { key: label },
        h("p", {}, `Advice ${side(label)} ${name} brought in ${photoCount(count)}.`, count > 0 && h("span.muted", {}, " The closest, with the superpixel that matched:")),
        h("ul.tiles", {}, closest.map((photo) => tile(photo, context))),
      ),
    ),
  );
}

function lastChange(context) {
  const { action, change, name } = context.view;
  const percent = (share) => `${(share * 100).toFixed(1)}%`;
  const moved = (photo) => tile(photo, context, h(`span.change.${tone(photo.score - photo.before)}`, {}, `${twoPlaces(photo.before)} → ${twoPlaces(photo.score)}`));
  return h(
    "aside.pane",
    { "aria-label": "Last change" },
    h("section", {}, h("h3", {}, "Last change"), action ? h("p.action", {}, action) : h("p.muted", {}, "None yet.")),
    change && [
      h("p.flow", {}, `${photoCount(change.joined)} joined ${name}, and ${change.left.toLocaleString("en")} left.`),
      change.accuracy &&
        h("section", { title: "Against the annotations, on photos with no label or advice" }, h("h3", {}, "Balanced accuracy"), h("p", {}, change.accuracy.map(percent).join(" → "))),
      change.moved.length > 0 && h("section.moved", {}, h("h3", {}, "Moved most"), h("ul.tiles", {}, change.moved.map(moved))),
    ],
  );
}

function status({ error, predicted, total, sides, name }) {
  if (error) return error;
  if (predicted !== null) return `${predicted.toLocaleString("en")} of ${photoCount(total)} are predicted to show ${name}.`;
  const steps = [!sides.includes(1) && `thumb up a photo that shows ${name}`, !sides.includes(-1) && `thumb down a photo with no ${name}`];
  return `To get predictions, ${steps.filter(Boolean).join(", and ")}.`;
}

export default channel((root, send) => {
  const chosen = { brush: 1, tinted: true };
  let latest;

  function choose(choice) {
    Object.assign(chosen, choice);
    draw(...latest);
  }

  function draw(view, pending) {
    latest = [view, pending];
    const context = { view, pending, send, choose, ...chosen };
    const rewind = (kind, verb) =>
      h("button", { title: view[kind], disabled: !view[kind], onclick: () => send({ do: kind, name: view.name }) }, icon(kind), verb);
    patch(
      root,
      h("div.standing.row", {}, h("p.grow", { role: "status", "data-error": Boolean(view.error) }, status(view)), rewind("undo", "Undo"), rewind("redo", "Redo")),
      h("div.easel", {}, gallery(context), openedPhoto(context), lastChange(context)),
    );
  }
  return draw;
});
