"""However a table is saved it reads the same, and whatever goes in comes out and goes in again."""

import csv
import gzip
import io
import json
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from limeade_core import Library, LimeadeError
from limeade_core.ingest import Options, export
from limeade_core.ingest.staging import stage
from limeade_core.progress import silent
from tests.data.desk import Desk
from tests.data.test_papers import BOTH, VENDORS

TABLE_FORMATS = ("csv", "parquet", "json", "jsonl")
PIECES = [
    *"\"',;|=+-@%&#_$~^{}[]\\<>*`",
    "ant",
    "Bee",
    "café",
    "“so”",
    "NA",
    "1.10",
    "--",
    "and",
    "&amp;",
    "TY  -",
]
WESTERN = st.lists(st.sampled_from([*PIECES, " "]), min_size=1, max_size=6)
ANY_SCRIPT = st.lists(st.sampled_from([*PIECES, " ", "Пчёлы", "蚂蚁", "نمل", "🐜"]), min_size=1, max_size=6)


def texts(pieces=ANY_SCRIPT):
    return pieces.map(lambda parts: " ".join("".join(parts).split())).filter(bool)


@st.composite
def papers(draw, pieces=ANY_SCRIPT):
    rows = draw(
        st.lists(st.tuples(texts(pieces), texts(pieces), st.integers(1900, 2030)), min_size=1, max_size=5)
    )
    return [
        {"paper_id": f"2405.{number}0000", "title": title, "abstract": f"{abstract} end", "year": year}
        for number, (title, abstract, year) in enumerate(rows)
    ]


@st.composite
def saved(draw, rows):
    """As a spreadsheet or a script may save them."""
    spell = draw(st.sampled_from([str, str.upper, lambda name: name.replace("_", " ").title()]))
    rows = [{spell(name): cell for name, cell in row.items()} for row in rows]
    form = draw(st.sampled_from([",", ";", "\t", "|", "json", "jsonl", "parquet"]))
    if form == "parquet":
        return pd.DataFrame(rows).to_parquet()
    if form.startswith("json"):
        text = json.dumps(rows, indent=1) if form == "json" else "\n".join(map(json.dumps, rows))
    else:
        table = [list(rows[0]), *(row.values() for row in rows)]
        table.insert(draw(st.integers(0, len(table))), [""] * draw(st.sampled_from([0, len(rows[0])])))
        writer = csv.writer(
            file := io.StringIO(),
            delimiter=form,
            lineterminator=draw(st.sampled_from(["\n", "\r\n"])),
            quoting=draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
        )
        writer.writerows([["My export, 2024"]] * draw(st.booleans()) + table)
        text = file.getvalue()
    content = text.encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))
    return gzip.compress(content) if draw(st.booleans()) else content


def read(content):
    with TemporaryDirectory() as folder:
        Path(folder, "file").write_bytes(content)
        return stage(Path(folder, "file"), Options(), Path(folder), silent)


@contextmanager
def new_desk():
    with TemporaryDirectory() as folder:
        yield Desk(Library.open(Path(folder, "store")))


def exported(table, form):
    export.write(table, form, file := io.BytesIO())
    return file.getvalue()


@settings(max_examples=60)
@given(st.data(), papers(WESTERN))
def test_papers_however_saved(data, rows):
    # A leading apostrophe before a formula's sign is how CSV escapes it.
    rows = [row | {name: row[name].lstrip("' ") or "a" for name in ("title", "abstract")} for row in rows]
    receipt, table = read(data.draw(saved(rows))).papers
    assert (table.select(list(rows[0])).to_pylist(), receipt.read) == (rows, len(rows))


@given(
    st.data(),
    st.lists(st.tuples(st.booleans(), st.datetimes(datetime(2001, 1, 1), datetime(2040, 1, 1))), min_size=1),
    st.sampled_from(
        [("1", "-1"), ("+1", "−1"), ("1.0", "0.0"), ("Like", "DISLIKE"), ("yes", "No"), ("TRUE", "FALSE")]
    ),
    st.sampled_from(
        ["%Y-%m-%dT%H:%M:%SZ", "%d.%m.%Y %H:%M:%S", "%d %b %Y %H:%M:%S", "%B %d, %Y %I:%M:%S %p"]
    ),
)
def test_logs_however_saved(data, thumbs, labels, spelling):
    rows = [
        {
            "feed_id": "007",
            "paper_id": f"{number}.10",
            "label": labels[not liked],
            "time": f"{time:{spelling}}",
        }
        for number, (liked, time) in enumerate(thumbs)
    ]
    rows = [row | {"label": row["label"].replace("−", data.draw(st.sampled_from("-–")))} for row in rows]
    _, log = read(data.draw(saved(rows))).log
    meant = [
        ("007", f"{number}.10", 1 if liked else -1, time.replace(microsecond=0))
        for number, (liked, time) in enumerate(thumbs)
    ]
    found = log[["feed_id", "paper_id", "label", "time"]].itertuples(index=False, name=None)
    assert list(found) == sorted(meant, key=lambda event: event[3])


@settings(max_examples=100)
@given(
    st.data(), st.sampled_from([*BOTH.values(), *VENDORS.values(), "feed,paper,label,time\nme,a,1,13.1.24\n"])
)
def test_a_mangled_file_is_accounted_for_or_refused(data, text):
    content = text.encode()
    start = data.draw(st.integers(0, len(content)))
    end = data.draw(st.integers(start, len(content)))
    junk = data.draw(st.binary(max_size=3) | st.sampled_from([*PIECES, "\n"]).map(str.encode))
    with suppress(LimeadeError):
        staged = read(content[:start] + junk + content[end:])
        for receipt, rows in filter(None, (staged.papers, staged.log)):
            assert receipt.read == len(rows) + receipt.rejected


@settings(max_examples=8, phases=[Phase.generate])  # shrinking these takes minutes
@given(papers(), st.lists(texts(), max_size=3, unique=True))
def test_papers_come_back_from_every_format(rows, names):
    with new_desk() as desk:
        desk.load(json.dumps([row | {"authors": names, "categories": names} for row in rows]))
        table = export.papers(desk.store)
    for form in (*TABLE_FORMATS, *export.REFERENCE_FORMATS):
        fields = table.column_names if form in TABLE_FORMATS else list(rows[0])
        assert (
            read(exported(table, form)).papers[1].select(fields).to_pylist()
            == table.select(fields).to_pylist()
        )


@settings(max_examples=5, phases=[Phase.generate])
@given(
    st.lists(st.tuples(texts(), texts(), st.booleans(), st.sampled_from([1, -1])), min_size=1, max_size=8),
    st.sampled_from(TABLE_FORMATS),
)
def test_events_come_back_and_no_cell_is_a_formula(thumbs, form):
    rows = [
        {"feed_id": feed_id, "term" if is_advice else "paper_id": f"{name} x", "label": label}
        for feed_id, name, is_advice, label in thumbs
    ]
    with new_desk() as first, new_desk() as second:
        first.load(json.dumps(rows))
        second.load(exported(export.log(first.store), form))
        assert second.events() == first.events()
        assert len(first.events()) == len(rows)
        table = csv.reader(io.StringIO(exported(export.log(first.store), "csv").decode()))
        assert {cell for row in table for cell in row if cell.startswith(tuple("=+-@"))} <= {"-1"}
