"""The limits are lowered, so that small files pass them."""

import gzip
import json

import pandas as pd
import pytest

from limeade_core.ingest import delimited, limits, source

ROWS = [{"title": f"Ant {number}", "year": 2020} for number in range(300)]
CSV = pd.DataFrame(ROWS).to_csv(index=False)
LINES = "\n".join(map(json.dumps, ROWS))
PAST = {
    "bytes": ("STREAMED_BYTES", CSV),
    "unzipped bytes": ("STREAMED_BYTES", gzip.compress(b"title\n" + b"Ants\n" * 1000)),
    "bytes of a document": ("WHOLE_BYTES", json.dumps(ROWS)),
    "rows": ("ROWS", CSV),
    "rows of JSON": ("ROWS", LINES),
    "rows of Parquet": ("ROWS", pd.DataFrame(ROWS).to_parquet()),
    "a line": ("LINE", f'{{"title": "Ants"}}\n{{"title": "{"a" * 300}"}}\n'),
}


@pytest.mark.parametrize("case", PAST)
def test_a_file_past_a_limit_is_refused(desk, monkeypatch, case):
    limit, content = PAST[case]
    monkeypatch.setattr(limits, limit, 200)
    assert "past the limit of 200" in desk.refusal(content)


def test_a_field_past_the_limit_costs_only_its_row(desk):
    receipt = desk.load(f"title,abstract\nAnts,{'a' * limits.FIELD}\nBees,{'b' * (limits.FIELD + 1)}\n")
    assert (receipt.added, [line for line, _ in receipt.rejections]) == (1, [3])


@pytest.mark.parametrize("content", [CSV.replace("Ant 7,", '"Ant\n7",'), LINES], ids=["csv", "jsonl"])
def test_a_file_too_large_to_hold_is_streamed(desk, monkeypatch, content):
    monkeypatch.setattr(source, "ANY_ENCODING", 100)
    monkeypatch.setattr(source, "BATCH", 70)
    monkeypatch.setattr(delimited, "BLOCK", 500)
    assert "Save it as UTF-8" in desk.refusal(content.replace("Ant 299", "Café").encode("cp1252"))
    desk.load(content)
    assert desk.papers("title") == [row["title"] for row in ROWS]
