// The feed: a toolbar, a page of papers, and the keys.

export default channel((root, send, signal) => {
  const [top, list, bottom] = [h("div.top"), h("div.cards"), h("div")];
  root.append(top, list, bottom);
  const expanded = new Set();
  const steady = steadyList(list, () => draw(view, pending));
  let view, pending, lastLook;

  function toggle(id) {
    if (!expanded.delete(id)) expanded.add(id);
    draw(view, pending);
  }

  function hold(paper) {
    if (view.look.tab !== "feed" || view.lastRated.includes(paper.id)) return null;
    const move = view.moves.find(({ id }) => id === paper.id);
    const held = !view.papers.some(({ id }) => id === paper.id);
    return { ...paper, rank: move?.after, was: move?.before, held };
  }

  function draw(...latest) {
    [view, pending] = latest;
    const look = JSON.stringify(view.look);
    const papers = steady.arrange(view.papers, `${look} ${view.rewinds}`, hold);
    const largest = Math.max(1e-4, ...papers.flatMap(({ terms }) => terms.map(({ size }) => size)));
    const context = { view, pending, send, labels: termLabels(view, pending), largest, expanded, toggle };
    const drawn = new Map([...list.children].map((card) => [card.getAttribute("key"), card]));
    patch(top, view.managed && heading(view, send), reuse(top.querySelector(".toolbar"), view, () => toolbar(view, send)));
    steady.show(papers.map((paper) => reuse(drawn.get(paper.id), cardInputs(paper, context), () => card(paper, context))));
    patch(bottom, pager(view.look.page, view.pages, (page) => send({ do: "look", at: { page } })));
    if (lastLook && look !== lastLook) root.scrollIntoView({ block: "start" });
    lastLook = look;
  }

  function onKey(event) {
    const [origin] = event.composedPath();
    if (origin.matches?.("input, select, textarea") || event.altKey) return;
    const key = event.key.toLowerCase();
    const current = list.querySelector(".card:focus-within");
    const press = (button) => button?.click();
    const rewind = () => send({ do: event.shiftKey ? "redo" : "undo" });
    const go = (next) => (current ? current[next] : list.firstElementChild)?.focus();
    const term = current?.querySelectorAll(".term")[Number(event.code.match(/^Digit(\d)$/)?.[1]) - 1];
    const plain = {
      j: () => go("nextElementSibling"),
      k: () => go("previousElementSibling"),
      m: () => press(current?.querySelector(".ratings .up")),
      l: () => press(current?.querySelector(".ratings .down")),
      o: () => press(current?.querySelector(".expand")),
      s: () => press(current?.querySelector(".why")),
      u: rewind,
      "/": () => top.querySelector(".toolbar > form input")?.focus(),
    };
    const thumb = term && (() => press(term.querySelector(event.shiftKey ? ".down" : ".up")));
    const action = event.ctrlKey || event.metaKey ? key === "z" && rewind : (plain[key] ?? thumb);
    if (!action || (event.repeat && !"jk".includes(key))) return;
    event.preventDefault();
    action();
  }

  function closeMenus(event) {
    for (const open of top.querySelectorAll("details[open]")) open.open = event.composedPath().includes(open);
  }

  document.addEventListener("keydown", onKey, { signal });
  document.addEventListener("pointerdown", closeMenus, { signal });
  return draw;
});
