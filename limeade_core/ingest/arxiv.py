"""Papers from arXiv's query API, within its terms of use."""

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen
from xml.etree.ElementTree import ParseError

from filelock import FileLock

from limeade_core.errors import LimeadeError
from limeade_core.ingest import arxiv_replies
from limeade_core.ingest.arxiv_replies import Reply
from limeade_core.ingest.importer import import_records, require_real
from limeade_core.ingest.papers import ARXIV_ID
from limeade_core.ingest.receipt import Receipt, quoted
from limeade_core.progress import Progress, silent
from limeade_core.store import Store, importing

URL = "https://export.arxiv.org/api/query"
PAUSE, TIMEOUT, LONGEST_WAIT = 3.0, 60.0, 300.0
TRIES = 6
PAGE, IDS_A_PAGE, LAST_RESULT = 500, 100, 30_000
FIRST_FETCH = 1_000
OVERLAP = timedelta(days=7)
"""Papers are listed some days after they are submitted, so a later fetch looks back this far."""
TASK = "Fetching from arXiv"


@dataclass
class Client:
    store: Store
    url: str
    progress: Progress

    def get(self, **parameters: Any) -> Reply:
        trouble, wait = "", 0.0
        for attempt in range(TRIES):
            if attempt:
                self.progress(f"Waiting {wait:.0f} s for arXiv: {trouble}", 0, 1)
                time.sleep(wait)
            wait = PAUSE * 2 ** (attempt + 1)
            try:
                reply = arxiv_replies.parse(self._request(parameters))
            except HTTPError as error:
                trouble, asked = f"HTTP {error.code}", error.headers.get("Retry-After", "")
                if error.code < 500 and error.code != 429:
                    if arxiv_replies.is_reply(body := error.read().decode(errors="replace")):
                        arxiv_replies.parse(body)  # raises what arXiv has to say
                    raise LimeadeError(f"arXiv refused the request ({trouble}).") from error
                wait = max(wait, int(asked) if asked.isdecimal() else 0)
                if wait > LONGEST_WAIT:
                    trouble += f", and it asks for a wait of {wait:.0f} s"
                    break
            except (OSError, HTTPException, ParseError) as error:
                trouble = str(getattr(error, "reason", error))
            else:
                start = parameters.get("start", 0)
                # Now and then a page in the middle of a result comes back empty, even with a total of 0.
                if reply.papers or not (start or reply.total):
                    return reply
                trouble = f"an empty page at result {start:,}"
        raise LimeadeError(
            f"Gave up on arXiv ({trouble}). The papers fetched so far are saved; "
            "the same command goes on from there."
        )

    def _request(self, parameters: dict[str, Any]) -> bytes:
        """The pause holds across commands too, by the time of a file in the store."""
        last = self.store.path / "arxiv.asked"
        request = Request(f"{self.url}?{urlencode(parameters)}", headers={"User-Agent": "LIMEADE"})
        with FileLock(self.store.path / "arxiv.lock"):
            if last.exists():
                time.sleep(min(max(last.stat().st_mtime + PAUSE - time.time(), 0), PAUSE))
            last.touch()
            try:
                with urlopen(request, timeout=TIMEOUT) as response:
                    return response.read()
            finally:
                last.touch()


def fetch_arxiv(
    store: Store,
    *,
    categories: Sequence[str] = (),
    query: str = "",
    ids: Sequence[str] = (),
    missing: bool = False,
    since: date | None = None,
    limit: int | None = None,
    url: str = URL,
    progress: Progress = silent,
) -> Receipt:
    """Each page is saved as it comes. `missing` asks for the papers that logs name and the store lacks."""
    require_real(store)
    if not (categories or query.strip() or ids or missing):
        raise LimeadeError("Say what to fetch: a --category, a --query, an --id, or --missing.")
    if not re.match(r"https?://", url):
        raise LimeadeError(f"{quoted(url)} is not an http or https address.")
    if wrong := [name for name in ids if not ARXIV_ID.fullmatch(name)]:
        raise LimeadeError(f"{quoted(wrong[0])} is not an arXiv id, such as 2503.11742.")
    if wrong := [name for name in categories if not re.fullmatch(r"[a-zA-Z-]+(\.[a-zA-Z*-]+)?", name)]:
        raise LimeadeError(f"{quoted(wrong[0])} is not an arXiv category, such as cs.CL.")
    client, receipt = Client(store, url, progress), Receipt("arXiv", unit="record")

    def save(papers: list[dict[str, Any]]) -> None:
        if papers:
            receipt.extend(import_records(store, "arXiv", papers)[0])

    if missing:
        with store.read() as connection:
            ids = [*ids, *filter(ARXIV_ID.fullmatch, importing.unknown_papers(connection))]
    wanted, found = list(dict.fromkeys(re.sub(r"v\d+$", "", name) for name in ids)), set()
    for start in range(0, len(wanted), IDS_A_PAGE):
        papers = client.get(
            id_list=",".join(wanted[start : start + IDS_A_PAGE]), max_results=IDS_A_PAGE
        ).papers
        save(papers)
        found |= {paper["arxiv_id"] for paper in papers}
        progress(TASK, min(start + IDS_A_PAGE, len(wanted)), len(wanted))
    if absent := [name for name in wanted if name not in found]:
        receipt.notes.append(f"arXiv has no paper for {len(absent):,} of the ids, such as {absent[0]}.")
    if search := _search(categories, query):
        for papers in _pages(client, search, since, limit):
            save(papers)
    return receipt


def _search(categories: Sequence[str], query: str) -> str:
    """A query in arXiv's own syntax goes as it is. Plain words and "phrases" must all occur."""
    if not re.search(r"\b(all|ti|abs|au|cat|co|jr|rn|id|submittedDate):", query):
        query = " AND ".join(f"all:{word}" for word in re.findall(r'"[^"]+"|[^\s"()]+', query))
        query = re.sub(r" AND all:(AND|OR|ANDNOT) AND ", r" \1 ", query)
    subjects = " OR ".join(f"cat:{name}" for name in sorted(categories))
    return f"({subjects}) AND ({query})" if subjects and query else subjects or query


def _pages(
    client: Client, search: str, since: date | None, limit: int | None
) -> Iterator[list[dict[str, Any]]]:
    """Newest first, down to `since`, to `limit`, or else to where the last fetch of this search began.

    The place is recorded once a page has been taken, so a fetch that was stopped resumes.
    """
    store, key = client.store, f"arxiv {search}"
    state = store.get(key, {})
    mark, first_day = state.get("newest"), since.isoformat() if since else ""
    asked = [first_day, limit]
    floor = first_day or ("" if limit or not mark else (date.fromisoformat(mark) - OVERLAP).isoformat())
    limit = limit or (None if floor else FIRST_FETCH)
    fresh = {"start": 0, "done": 0, "until": "", "top": ""}
    run: dict[str, Any] = state["run"] if state.get("asked") == asked else fresh
    while True:
        window = ""
        if floor or run["until"]:
            ends = (
                re.sub(r"\D", "", end).ljust(12, "0")[:12]
                for end in (floor or "1991-01-01", run["until"] or "2999-01-01")
            )
            window = " AND submittedDate:[{} TO {}]".format(*ends)
        size = min(PAGE, limit - run["done"]) if limit else PAGE
        papers, total = client.get(
            search_query=f"({search}){window}" if window else search,
            sortBy="submittedDate",
            sortOrder="descending",
            start=run["start"],
            max_results=size,
        )
        papers = papers[:size]
        yield papers
        times = [paper["published"] for paper in papers if paper["published"]]
        run["top"] = max([run["top"], *times])
        run["start"] += len(papers)
        run["done"] += len(papers)
        left = max(min(total - run["start"], limit - run["done"] if limit else total), 0)
        client.progress(TASK, run["done"], run["done"] + left)
        if not left:
            break
        if run["start"] + PAGE > LAST_RESULT:
            # No query goes further, so the next ends where this one has got to.
            until = (datetime.fromisoformat(min(times)) + timedelta(minutes=1)).isoformat()
            if until == run["until"]:
                raise LimeadeError(f"More than {LAST_RESULT:,} results share one minute. Narrow the query.")
            run |= {"until": until, "start": 0}
        store.set(key, {"newest": mark, "asked": asked, "run": run})
    no_gap = not mark or (run["start"] >= total and floor <= mark) or min(times, default=mark) < mark
    store.set(key, {"newest": max(run["top"][:10], mark or "") or None if no_gap else mark})
