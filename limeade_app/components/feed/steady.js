// Keeps a list that is being re-ranked from moving under the hand.

const AT_REST_MS = 90;
const LONGEST_WAIT_MS = 700;

/**
 * A new order waits for the pointer to rest. The card that is then pointed at, or has the keyboard's focus,
 * keeps its place and its terms until the next order comes or the pointer leaves the list.
 */
function steadyList(list, redraw) {
  let shown = [], screen, order, waitingSince, timer, heldId;
  let lastMove = -Infinity, lastClicked;

  list.onpointermove = ({ buttons, timeStamp }) => (lastMove = buttons ? lastMove : timeStamp);
  list.onpointerleave = ({ pointerType }) => {
    if (pointerType !== "mouse" || !heldId) return;
    order = null;
    setTimeout(redraw);
  };
  list.addEventListener(
    "click",
    (event) => {
      const card = event.target.closest(".card");
      // The second half of a double click must neither take the first back nor reach the next paper.
      if (event.detail > 1 && (card !== lastClicked || event.target.closest(".ratings"))) event.stopPropagation();
      lastClicked = card;
      lastMove = -Infinity;
    },
    { capture: true },
  );
  const aimedAt = () => list.querySelector(".card:focus-visible, .card:has(:focus-visible)") ?? list.querySelector(".card:hover");

  /** The papers to draw now. A new `nextScreen` shows at once. `hold` gives a paper as it is to stay, or nothing. */
  function arrange(papers, nextScreen, hold) {
    const nextOrder = JSON.stringify(papers);
    const now = performance.now();
    clearTimeout(timer);
    if (nextOrder === order && nextScreen === screen) return shown;
    if (nextScreen === screen && now - lastMove < AT_REST_MS && now - (waitingSince ??= now) < LONGEST_WAIT_MS) {
      timer = setTimeout(redraw, AT_REST_MS / 2);
      return shown;
    }
    const place = nextScreen === screen ? shown.findIndex(({ id }) => id === aimedAt()?.getAttribute("key")) : -1;
    const held = place >= 0 && hold(shown[place]);
    heldId = held?.id;
    shown = held ? papers.filter(({ id }) => id !== heldId).toSpliced(place, 0, held) : papers;
    [order, screen, waitingSince] = [nextOrder, nextScreen, undefined];
    return shown;
  }

  /** Draws the cards, gliding each from where it was. */
  function show(cards) {
    const before = new Map([...list.children].map((card) => [card, card.offsetTop]));
    const focused = [...list.children].findIndex((card) => card.matches(":focus-within"));
    const anchor = aimedAt();
    const anchorTop = anchor?.getBoundingClientRect().top;
    patch(list, cards);
    if (focused >= 0 && !list.matches(":focus-within")) {
      (list.children[focused] ?? list.lastElementChild)?.focus({ preventScroll: true });
    }
    const drift = anchor?.isConnected ? anchor.getBoundingClientRect().top - anchorTop : 0;
    list.getRootNode().host?.closest("section")?.scrollBy(0, drift);
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const card of list.children) {
      const distance = before.get(card) - card.offsetTop + drift;
      if (!before.has(card)) card.animate({ opacity: [0.25, 1] }, 220);
      else if (distance && card !== anchor) card.animate({ translate: [`0 ${distance}px`, "0 0"] }, { duration: 220, easing: "ease-out" });
    }
  }

  return { arrange, show };
}
