import re

from playwright.sync_api import expect

from tests.support import make_library, make_papers

HOSTILE = '<img src=x> **On** :red["drones"]'


def test_filter_highlight_correct_and_undo_with_no_set_up(page, serve, tmp_path):
    papers = make_papers()
    papers["title"] = HOSTILE + " " + papers.title
    library = make_library(tmp_path / "store", papers)
    page.goto(f"{serve(library.store.path).url}/facets")
    status, card = page.locator(".found [role=status]"), page.locator(".card").first
    expect(status).to_have_text("360 items")
    facets = library.facets

    page.get_by_role("checkbox", name="robotics").check()
    learnt = facets.counts()["robotics"]
    expect(status).to_have_text(f"{learnt} items")
    counts = facets.counts(facets.mask(["robotics"]))
    expect(page.locator(".filters .size")).to_have_text(list(map(str, counts.values())))
    expect(card.locator("h3")).to_contain_text(HOSTILE)
    confidence = round(100 * float(facets["robotics"].confidence.max()))
    expect(card.get_by_role("meter", name="Confidence in robotics")).to_have_text(f"{confidence}%")

    card.get_by_role("button", name="Highlight robotics").click()
    expect(card.get_by_role("group", name="Key").locator(".line")).to_have_count(5)
    expect(card.locator('[role=button][data-level="4"]').first).to_be_visible()
    term = card.locator(".term").first.get_attribute("key")
    card.get_by_role("button", name=f"{term} is not robotics", exact=True).dblclick(delay=100)
    changes = page.get_by_label("Corrections")
    expect(changes.locator(".action")).to_have_text(f"“{term}” is not robotics")
    advised = facets.counts()["robotics"]
    expect(changes).to_contain_text(f"{learnt - advised} left robotics")
    expect(status).to_have_text(f"{advised} items")

    card.get_by_role("button", name="Hide").click()
    expect(card.locator("[data-level]")).to_have_count(0)
    card.get_by_role("button", name="Disagree with robotics").click()
    expect(changes).to_contain_text("Corrections (2)")
    expect(card).to_contain_text("No longer matches")

    page.reload()
    expect(page.get_by_role("checkbox", name="robotics")).to_be_checked()
    for total in (advised, learnt):
        page.get_by_role("button", name=re.compile("^Undo")).click()
        expect(status).to_have_text(f"{total} items")
    expect(changes.locator(".action")).to_have_text(f"Undone: “{term}” is not robotics")
    assert [event.kind for event in facets["robotics"].log] == ["advice", "rating", "undo", "undo"]

    page.get_by_role("tab", name="Classifiers").click()
    expect(page.get_by_text("over 6 values and 360 cross-validated items")).to_be_visible()
    expect(page.locator(".vega-embed")).to_have_count(2)
