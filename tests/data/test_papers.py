"""Files of papers, as other programs write them and as they go wrong."""

import gzip
import io
import json
from datetime import date

import pandas as pd
import pytest

from tests.data import arxiv_server
from tests.data.desk import THREE_PAPERS

ANTS = "TY  - JOUR\nTI  - Ants\nAB  - On ants\nER  - \n\n"
BEES = "TY  - JOUR\nTI  - Bees\nAB  - On bees\nER  - \n\n"
BOTH = {
    "byte-order mark": "\ufefftitle,abstract\nAnts,On ants\nBees,On bees",
    "separator hint": "sep=;\ntitle;abstract\nAnts;On ants\nBees;On bees\n",
    "title and empty rows": "To screen,\n,\n Title , ABSTRACT\n\nAnts,On ants\n,\nBees,On bees\n",
    "joined tables": "title,abstract\nAnts,On ants\n\ufefftitle,abstract\nBees,On bees\n",
    "line break in a cell": 'title,abstract\r\nAnts,"On\r\nants"\r\nBees,On bees\r\n',
    "old Mac line ends": "title\tabstract\rAnts\tOn ants\rBees\tOn bees\r",
    "RIS with a byte-order mark": f"\ufeff{ANTS}{BEES}",
    "RIS with record banners": f"Record #1 of 2\nProvider: X\n\n{ANTS}Record #2 of 2\nProvider: X\n\n{BEES}",
    "RIS with T1 and N2": ANTS + BEES.replace("TI", "T1").replace("AB", "N2"),
    "RIS without ER": (ANTS + BEES).replace("ER  - \n", ""),
    "RIS with an empty tag": ANTS.replace("ER", "SP  -\nER") + BEES,
    "RIS that wraps": ANTS.replace("On ants", "On\nants") + BEES,
    "RIS from a word processor": ANTS.replace("-", "–") + BEES.replace(" ", "\xa0"),
    "PubMed": "PMID- 1\nTI  - Ants\nAB  - On\n      ants\n\nPMID- 2\nTI  - Bees\nAB  - On bees",
    "BibTeX with one key twice": '@misc{k, Title={{A}nts}, abstract={On ants}}\n@misc{k, title="Bees", '
    "abstract={On bees}}",
    "JSON in a wrapper": '{"data": [{"title": "Ants", "summary": "On ants"}, {"title": "Bees", "summary": '
    '"On bees"}]}',
    "JSON by column": '{"title": {"0": "Ants", "1": "Bees"}, "abstract": {"0": "On ants", "1": "On bees"}}',
}


@pytest.mark.parametrize("case", BOTH)
def test_the_same_two_papers_whatever_the_file_is_called(desk, case):
    assert desk.load(BOTH[case], "export.txt").read == 2
    assert desk.papers("title", "abstract") == [("Ants", "On ants"), ("Bees", "On bees")]


TITLE, ABSTRACT, DOI = "Café ants", "We count 5% of ants.", "10.1234/ant.7"
VENDORS = {
    "Scopus CSV": '"Authors","Title","Year","DOI","Link","Abstract","EID"\n'
    f'"Roe A.; Li W.","{TITLE}","2021","{DOI}","https://example.org/1","{ABSTRACT}","2-s2.0-1"\n',
    "Zotero CSV": '"Key","Item Type","Publication Year","Author","Title","DOI","Abstract Note","Date"\n'
    f'"AB12","journalArticle","2021","Roe, Ann; Li, Wei","{TITLE}","{DOI}","{ABSTRACT}","2021-03"\n',
    "IEEE CSV": "Document Title,Authors,Publication Title,Publication Year,Abstract,DOI\n"
    f"{TITLE},A. Roe; W. Li,Insects,2021,{ABSTRACT},{DOI.upper()}\n",
    "OpenAlex CSV": "id,doi,display_name,publication_date,authorships.author.display_name,abstract\n"
    f"https://openalex.org/W1,https://doi.org/{DOI},{TITLE},2021-03-04,Ann Roe|Wei Li,{ABSTRACT}\n",
    "Web of Science TSV": f"PT\tAU\tTI\tAB\tPY\tDI\nJ\tRoe, A; Li, W\t{TITLE}\t{ABSTRACT}\t2021\t{DOI}\n",
    "EndNote RIS": f"TY  - JOUR\nAU  - Roe, A.\nAU  - Li, W.\nT1  - {TITLE}\nT2  - Insects\nN2  - {ABSTRACT}\n"
    f"PY  - 2021///\nDO  - {DOI}\nID  - 12\nER  - \n",
    "PubMed": f"PMID- 31\nDP  - 2021 Mar\nTI  - {TITLE}\nLID - S1 [pii]\nLID - {DOI} [doi]\nAB  - {ABSTRACT}\n"
    "FAU - Roe, Ann\nAU  - Roe A\nFAU - Li, Wei\nAU  - Li W\n",
    "BibTeX": "% Exported\n@string{ins = {Insects}}\n@ARTICLE{Roe2021,\n author = {Roe, Ann and\n Li, Wei},\n"
    " title = {Caf{\\'{e}} {a}nts},\n journal = ins,\n year = 2021,\n"
    f" abstract = {{{ABSTRACT}}},\n doi = {{{DOI}}},\n}}\n",
    "OpenAlex works": json.dumps(
        {
            "meta": {"count": 1},
            "results": [
                {
                    "id": "https://openalex.org/W1",
                    "doi": f"https://doi.org/{DOI}",
                    "title": TITLE,
                    "publication_year": 2021,
                    "authorships": [{"author": {"display_name": name}} for name in ("Ann Roe", "Wei Li")],
                    "abstract_inverted_index": {"ants.": [4], "We": [0], "count": [1], "5%": [2], "of": [3]},
                }
            ],
        }
    ),
    "arXiv snapshot": json.dumps(
        {
            "id": "2103.00010",
            "title": TITLE,
            "doi": DOI,
            "abstract": f"  {ABSTRACT}\n",
            "categories": "cs.RO q-bio.PE",
            "versions": [{"version": "v1", "created": "Thu, 4 Mar 2021 19:18:42 GMT"}],
            "authors_parsed": [["Roe", "Ann", ""], ["Li", "Wei", ""]],
        }
    ),
}


@pytest.mark.parametrize("vendor", VENDORS)
def test_one_paper_as_each_program_exports_it(desk, vendor):
    desk.load(gzip.compress(VENDORS[vendor].encode()), "export.gz")
    (paper,) = desk.papers()
    assert [paper[name] for name in ("title", "abstract", "year", "doi")] == [TITLE, ABSTRACT, 2021, DOI]
    assert ["Roe" in name for name in paper["authors"]] == [True, False]


def test_all_those_exports_are_one_paper(desk):
    files = [desk.file(content, vendor) for vendor, content in VENDORS.items()]
    receipts = desk.library.import_files(files, index=False)
    assert [receipt.added for receipt in receipts] == [1] + [0] * (len(files) - 1)


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"p {\textless} 0.05 in \textit{E. coli}", "p < 0.05 in E. coli"),
        (r"\texttt{ant} at \href{https://example.org}{our site}", "ant at our site"),
        (r"5% of {R}&D in $x_1$", "5% of R&D in $x_1$"),
        (r"Broken \href", r"Broken \href"),
    ],
)
def test_latex_in_bibtex(desk, latex, text):
    desk.load(f"@misc{{key, title = {{{latex}}}}}")
    assert desk.papers("title") == [text]


def test_the_two_files_of_the_cmu_movie_corpus(desk):
    plots = "11\tAn ant leaves home. {{Plot}}\n12\tA bee finds work.\n"
    films = '11\t/m/0a\tCafé ant\t1999-04-02\t\t90\t{}\t{}\t{"/m/1": "Drama", "/m/2": "Comedy"}\n'
    assert "half of the CMU" in desk.refusal(plots)
    desk.library.import_files([desk.file(films, "films.tsv"), desk.file(plots, "plots.txt")], index=False)
    assert desk.papers("title", "abstract", "year", "categories") == [
        ("Café ant", "An ant leaves home.", 1999, ["Drama", "Comedy"]),
        ("Film 12", "A bee finds work.", None, []),
    ]


def test_a_saved_arxiv_reply(desk):
    desk.load(arxiv_server.feed(map(arxiv_server.entry, range(2)), 2), "query.xml")
    assert desk.papers("paper_id") == ["2405.00000", "2405.00001"]


def test_ids_stay_as_typed_and_arxiv_papers_get_their_address(desk):
    desk.load(THREE_PAPERS)
    desk.load('{"id": 2406.10000, "title": "Dogs"}\n{"id": "hep-th/9901001", "title": "Eels"}\n')
    ids = ["2405.10000", "2405.1", "0801.0002", "2406.10000", "hep-th/9901001"]
    assert desk.papers("paper_id") == ids
    assert desk.papers("url") == [
        None if name == "2405.1" else f"https://arxiv.org/abs/{name}" for name in ids
    ]


def test_only_web_addresses_are_kept(desk):
    desk.load("title,url\nAnts,javascript:void(0)\nBees,https://example.org/b\n")
    assert desk.papers("url") == [None, "https://example.org/b"]


def test_titles_that_look_like_blanks(desk):
    desk.load("title,abstract\nNull,One\nNA,Two\nNone,NA\n")
    assert desk.papers("title", "abstract") == [("Null", "One"), ("NA", "Two"), ("None", "")]


def test_titles_alone(desk):
    receipt = desk.load('title\nAnts, bees and wasps\n"Smart" cats\n')
    assert desk.papers("title") == ["Ants, bees and wasps", '"Smart" cats']
    assert "lack abstracts" in receipt.summary


def test_windows_encoding(desk):
    desk.load(ANTS.replace("Ants", "The “best” café").encode("cp1252"))
    assert desk.papers("title") == ["The “best” café"]


def workbook(**sheets):
    with pd.ExcelWriter(content := io.BytesIO()) as writer:
        for name, rows in sheets.items():
            pd.DataFrame([dict(enumerate(row)) for row in rows]).to_excel(
                writer, sheet_name=name, header=False, index=False
            )
    return content.getvalue()


def test_workbooks(desk):
    table = [
        ["My list"],
        [],
        ["ID", "Title", "Published"],
        [7, "Ants", date(2021, 3, 4)],
        [],
        [8, None, None],
    ]
    receipt = desk.load(workbook(notes=[["Read me"]], papers=table))
    assert desk.papers("paper_id", "title", "published") == [("7", "Ants", date(2021, 3, 4))]
    assert "row 6: it has no title" in str(receipt)
    two = workbook(old=table, new=[["title", "year"], ["Bees", 2020]])
    assert "--sheet" in desk.refusal(two)
    assert desk.load(two, sheet="new").added == 1


def test_vectors_that_come_with_the_papers_are_the_embeddings(desk):
    papers = pd.DataFrame({"title": ["Ant hills", "Bee hives"], "embedding": [[3.0, 4.0], [0.0, 2.0]]})
    desk.load(papers.to_parquet())
    receipt = desk.load('title,vector\nCat flaps,"[1, 0]"\nDog baskets,"[1, nan]"\n')
    assert "line 3: its vector" in str(receipt)
    assert desk.library.index.about.encoder == "vectors"
    assert desk.library.index.pool.embeddings.ravel() == pytest.approx([0.6, 0.8, 0, 1, 1, 0])
    assert "one length" in desk.refusal("title,vector\nEels,1 2 3\n")


@pytest.mark.parametrize(
    ("content", "line", "reason"),
    [
        ('title,abstract\nAnts,"two\nlines"\nBees,b,extra\n', 4, "3 cells"),
        ("id,title\n1,Ants\n\n2,\n", 4, "no title"),
        ('{"title": "Ants"}\n{"title": \n', 2, "not JSON"),
        (f"{ANTS}TY  - JOUR\nPY  - 2020\nER  - \n", 6, "no title"),
        ("@misc{a, title={Ants}}\n\n@misc{b, title={Bees}\n", 3, "braces"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_goes_in(desk, content, line, reason):
    receipt = desk.load(content)
    assert desk.papers("title") == ["Ants"]
    assert [(each.line, reason in each.reason) for each in receipt.rejections] == [(line, True)]


REFUSED = {
    "EndNote's tagged format. Export RIS": "%0 Journal Article\n%T Ants\n",
    "Web of Science plain text": "FN Clarivate\nVR 1.0\nPT J\n",
    "a PDF": "%PDF-1.7\n",
    "a web page": "<!DOCTYPE html><p>Sign in</p>",
    "code fence": "```csv\ntitle\nAnts\n```\n",
    "under a comment": '// papers\n[{"title": "Ants"}]',
    "line 3 is never closed": 'title;abstract\nAnts;a\nBees;"b\nCats;c\n',
    "line 2 is not JSON": '[{"title": "Ants"},\n]',
    "it is empty": " \n",
    "no rows": "title,abstract\n",
    "--map title=COLUMN": "headline,body\nAnts,On ants\n",
    "could each be the title": "Title,title\nAnts,Bees\n",
    "is damaged": gzip.compress(THREE_PAPERS.encode(), mtime=0)[:-12],
    "damaged (": b"PAR1 and nothing else",
    "not text": b"\x89PNG\r\n\x1a\n\x00\x81\x8d\x8f\x90",
}


@pytest.mark.parametrize("words", REFUSED)
def test_a_refusal_names_the_file_and_the_cause(desk, words):
    message = desk.refusal(REFUSED[words], "mine.ris")
    assert "mine.ris" in message
    assert words in message
