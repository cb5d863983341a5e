from datetime import datetime

import pandas as pd
import pytest

from limeade_core.ingest import dates
from tests.data.desk import THREE_PAPERS


def test_scholar_inbox_with_a_change_of_mind_and_an_unknown_paper(desk):
    desk.load(THREE_PAPERS)
    receipt = desk.load(
        "arxiv_id,user_id,rating,time\n2405.10000,7,-1,2024-06-05 09:00:00\n2405.10000,7,1,2024-06-04 10:00:00\n"
        "0801.0002,7,-1,2024-06-04 10:01:00\n2501.00001,7,1,2024-06-05 09:01:00\n"
    )
    assert desk.events("label") == [1, -1, -1, 1]  # by time
    assert "lacks 1 of the papers named, such as '2501.00001'" in receipt.summary
    desk.load("id,title,abstract\n2501.00001,Dogs,On dogs\n", encoder="lsa")
    assert desk.library.states()["7"].ratings == {"0801.0002": -1, "2405.10000": -1, "2501.00001": 1}
    assert "2501.00001" in desk.library.index.row_of


def test_a_spreadsheet_log(desk):
    desk.load(
        "Feed;Paper ID;Term;Label;Time;Strength\r\nme;2405.10000;;Like;13.06.2024 10:00;\r\n"
        "me;0801.0002;;DISLIKE;02.07.2024 10:00;\r\nme;;On Ants;up;02.07.2024 10:05;1,5\r\n"
    )
    assert desk.events("kind", "paper_id", "term", "label", "time", "strength") == [
        ("rating", "2405.10000", None, 1, datetime(2024, 6, 13, 10), None),
        ("rating", "0801.0002", None, -1, datetime(2024, 7, 2, 10), None),
        ("advice", None, "on ants", 1, datetime(2024, 7, 2, 10, 5), 1.5),
    ]


def test_like_dislike_like_survives_and_a_grown_log_adds_only_its_new_rows(desk):
    log = "feed_id,paper_id,label\nme,a,1\nme,a,-1\nme,a,1\n"
    assert desk.load(log).added == 3
    assert desk.load(log, "renamed.csv").unchanged == 3
    assert desk.load(log + "me,a,-1\n").added == 1
    assert desk.events("label") == [1, -1, 1, -1]


@pytest.mark.parametrize("column", ["included", "label_included", "asreview_label"])
def test_a_screening_file_is_papers_and_one_feed(desk, column):
    desk.load(f"record_id,title,{column}\n0,Ants,1\n1,Bees,0\n2,Cats,\n3,Dogs,-1\n", "my review.csv")
    assert len(desk.papers()) == 4
    assert desk.ratings("my review") == {"0": 1, "1": -1}


def test_asreview_notes_in_ris(desk):
    notes = {"Ants": "ASReview_relevant", "Bees": "ASReview_irrelevant", "Cats": "ASReview_not_seen"}
    ris = "".join(
        f"TY  - JOUR\nID  - {title}\nTI  - {title}\nN1  - {note}\nER  - \n" for title, note in notes.items()
    )
    desk.load(ris, feed="mine")
    assert desk.ratings("mine") == {"Ants": 1, "Bees": -1}


@pytest.mark.parametrize(
    ("content", "option", "settled"),
    [
        ("feed,paper,label\nme,a,5\nme,b,3\n", "--threshold", {"threshold": 4}),
        (
            "feed,paper,label\nme,a,save\nme,b,hide\n",
            "--labels",
            {"labels": {"save": "like", "hide": "dislike"}},
        ),
        ("feed,paper,label\nme,a,1\nme,b,-1\nme,c,0\n", "--labels", {"labels": {"0": "none"}}),
        ("paper,label\na,1\nb,0\n", "--feed", {"feed": "me"}),
        ("who,paper,label\nme,a,1\nme,b,0\n", "--map feed_id=", {"mapping": {"feed_id": "Who"}}),
        ("feed,paper,vote,stars\nme,a,1,5\nme,b,0,5\n", "--map label=", {"mapping": {"label": "vote"}}),
        (
            "feed,paper,label,time\nme,a,1,03/04/2024\nme,b,-1,05/04/2024\n",
            "--date-order",
            {"date_order": "day-first"},
        ),
    ],
)
def test_what_is_ambiguous_is_refused_with_the_option_that_settles_it(desk, content, option, settled):
    assert option in desk.refusal(content)
    desk.load(content, **settled)
    assert desk.ratings("me") == {"a": 1, "b": -1}


def test_a_log_of_clicks(desk):
    assert "--all-liked" in desk.refusal("user,item\nme,a\n")
    desk.load("user,item\nme,a\n", all_liked=True)
    assert desk.ratings("me") == {"a": 1}


@pytest.mark.parametrize(
    ("mapping", "words"), [({"rating": "x"}, "no field"), ({"time": "x"}, "the column 'x'")]
)
def test_a_mistaken_mapping(desk, mapping, words):
    assert words in desk.refusal("feed,paper,label\nme,a,1\n", mapping=mapping)


def test_each_rejected_row_has_its_line_and_reason(desk):
    receipt = desk.load(
        "feed,paper,term,label,time,strength\nme,a,,1,,\n,a,,1,,\nme,,,1,,\n\nme,a,,maybe,,\nme,a,,1,soon,\n"
        "me,,ants,1,,-2\nme,a,,,,\n"
    )
    reasons = {3: "no feed", 4: "no paper", 6: "'maybe'", 7: "'soon'", 8: "strength", 9: "no like"}
    assert [(line, reasons[line] in reason) for line, reason in receipt.rejections] == [
        (n, True) for n in reasons
    ]
    assert receipt.added == 1


def test_feeds_that_differ_by_case_are_pointed_out(desk):
    assert "'mine' and 'Mine'" in desk.load("feed,paper,label\nmine,a,1\nMine,b,1\n").summary


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-14 15:30",
        "2024-03-14T15:30:00Z",
        "2024-03-14T17:30:00+02:00",
        "2024/03/14 15:30",
        "14.03.2024 15:30",
        "14/03/24 15:30",
        "3/14/2024 3:30 PM",
        "March 14, 2024 10:30 AM EST",
        "Thu Mar 14 2024 17:30:00 GMT+0200 (EET)",
        "1710430200",
        "1710430200000",
        "45365.6458333333",
    ],
)
def test_spellings_of_one_moment(cell):
    assert dates.parse(pd.Series([cell]), None, "line").tolist() == [datetime(2024, 3, 14, 15, 30)]


@pytest.mark.parametrize("cell", ["March", "10:30", "7", "2024-02-30", "yesterday"])
def test_what_is_no_date_is_not_guessed(cell):
    assert dates.parse(pd.Series([cell]), None, "line").isna().all()


def test_a_databases_null_is_no_dislike(desk):
    desk.load("id,title,included\na,Ants,1\nb,Bees,0\nc,Cats,\\N\n", "review.csv")
    assert desk.ratings("review") == {"a": 1, "b": -1}


def test_a_total_among_word_labels_costs_only_its_row(desk):
    rows = "".join(f"ann,p{number},like\n" for number in range(200))
    receipt = desk.load(f"feed_id,paper_id,label\n{rows}Total,all,200\n")
    assert (receipt.added, receipt.rejected) == (200, 1)


def test_a_keyword_is_a_logs_term_and_never_a_papers(desk):
    desk.load("user,paper_id,Keyword,label\nann,a,ants,down\n")
    desk.load("id,title,keyword,included\nb,Bees,honey,1\n", "review.csv")
    assert desk.events("kind") == ["advice", "rating"]


def test_a_setting_that_would_break_its_feed_is_rejected(desk):
    details = ['{""policy"": ""Greedy""}', '{""name"": 5}', '{""gamma"": 2, ""archived"": true}']
    rows = "".join(f'ann,,,setting,{number},"{detail}"\n' for number, detail in enumerate(details))
    assert [line for line, _ in desk.load(f"feed_id,term,label,kind,event_id,detail\n{rows}").rejections] == [
        2,
        3,
    ]
