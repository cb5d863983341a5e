import pytest

from tests.data.desk import THREE_PAPERS

LONG = "A long and telling title about ant colonies"
HEADER = "id,title,abstract,doi,year\n"


@pytest.mark.parametrize(
    "rows",
    [
        "a,Ants,,10.1/a,\nb,Ant life,On ants,https://doi.org/10.1/A,",
        "a,Ants,,,\na,Ants,On ants,,",
        f"a,{LONG},,,2020\nb,{LONG.upper()}.,On ants,,2021",
        "a,Муравьи,On ants,,\nb,МУРАВЬИ,On ants,,",
    ],
)
def test_duplicates_merge_and_keep_the_abstract(desk, rows):
    receipt = desk.load(HEADER + rows)
    assert (receipt.added, receipt.merged) == (1, 1)
    assert desk.papers("paper_id", "abstract") == [("a", "On ants")]
    again = desk.load(HEADER + rows)
    assert again.unchanged == 2


@pytest.mark.parametrize(
    "rows",
    [
        ",Editorial,,10.1/a,\n,Editorial,,10.1/b,",
        ",Муравьи,,,\n,Пчёлы,,,",
        ",蚂蚁,,,\n,蜜蜂,,,",
        ",कम,,,\n,काम,,,",
        ",Programming in C,,,\n,Programming in C++,,,",
        f"a,{LONG},,,1990\nb,{LONG},,,2020",
        f"a,{LONG},How queens found their nests,,\nb,{LONG},A reply to our critics,,",
        "a,Ants,How queens found their nests,10.1/meeting,\nb,Bees,Dances in the hive,10.1/meeting,",
        f"2405.00001,{LONG},Same,,\n2405.00002,{LONG},Same,,",
    ],
)
def test_different_papers_stay_apart(desk, rows):
    assert desk.load(HEADER + rows).added == 2


def test_ratings_follow_a_merge_whichever_comes_first(desk):
    desk.load("feed,paper,label\nearly,b,1\n")
    desk.load(f"{HEADER}a,Ants,On ants,10.1/a,\nb,Ants,,10.1/a,")
    desk.load("feed,paper,label\nlate,a,1\nlate,b,-1\nby doi,https://doi.org/10.1/A,1\n")
    assert [desk.ratings(name) for name in ("early", "late", "by doi")] == [{"a": 1}, {"a": -1}, {"a": 1}]


def test_a_later_file_corrects_a_paper(desk):
    desk.load(THREE_PAPERS)
    receipt = desk.load(THREE_PAPERS.replace("On bees", "On bees and wasps"))
    assert (receipt.merged, receipt.unchanged) == (1, 2)
    assert desk.papers("abstract")[1] == "On bees and wasps"


def test_an_id_that_another_paper_holds(desk):
    desk.load("id,title,abstract\n1,Ants,Queens and nests\n")
    other = "id,title,abstract\n1,Bees,Dances in the hive\n"
    assert "--overwrite" in desk.refusal(other)
    desk.load(other, mapping={"paper_id": ""})
    assert desk.papers("title") == ["Ants", "Bees"]
    desk.load("id,title,abstract\n1,Cats,Naps at noon\n", overwrite=True)
    assert desk.papers("title") == ["Cats", "Bees"]


def test_two_screening_files_may_both_number_their_rows_from_one(desk):
    desk.load("record_id,title,included\n1,Ants,1\n2,Bees,0\n", "first.csv")
    desk.load("record_id,title,included\n1,Cats,1\n2,Ants,0\n", "second.csv")
    titles = dict(desk.papers("paper_id", "title"))
    assert {titles[name]: label for name, label in desk.ratings("second").items()} == {"Cats": 1, "Ants": -1}
    assert desk.ratings("first") == {"1": 1, "2": -1}
