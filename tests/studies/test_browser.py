"""A scripted participant goes through each design, on the participants' own server."""

import re
from datetime import timedelta

from playwright.sync_api import expect

from limeade_core.store import events
from limeade_core.store.events import Event
from simulations.studies import Participant, Results
from tests.studies.scripted import create, take_part

HOSTILE = "drone <img src=x> **bold**"
# Two of the page's own timers have fired, so it has measured the pointer and the highlight.
TIMED = "new Promise((done) => setTimeout(() => setTimeout(done, 100, true), 100))"


def start(page, serve, study):
    """Returns the server, and everything that the browser goes on to receive from it."""
    server, received = serve(study.store.path, command=("study", "serve")), []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: received.append(frame)))
    page.goto(study.links(server.url).link[0])
    return server, received


def at(page, step):
    expect(page.locator(f'[data-step="{step}"][data-pending="0"]')).to_be_attached()


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def go_on(page, step, button="Continue"):
    at(page, step)
    press(page, button)


def choose(page, step, place):
    """The same option for every question."""
    at(page, step)
    page.locator(f"fieldset label:nth-of-type({place + 1}) input").evaluate_all(
        "radios => radios.forEach((radio) => radio.click())"
    )


def finish(page, study, received):
    code = Participant(study, "P001")["invitation"]["code"]
    at(page, "comment")
    assert code.encode() not in b"".join(received)
    press(page, "Finish")
    expect(page.locator(".code")).to_have_text(code)
    page.reload()
    expect(page.locator(".code")).to_have_text(code)
    return Results(study), b"".join(received)


def test_the_feed_study(page, serve, library):
    study = create(library, "feed")
    server, received = start(page, serve, study)
    go_on(page, "consent", "I agree")
    at(page, "introduction")
    other = take_part(study, "P002", until="comment")
    other.answer("comment", {"answers": ["a private remark"]})
    go_on(page, "introduction")
    page.get_by_label("Which research topic").fill(HOSTILE)
    press(page, "Continue")
    at(page, "seeds")
    expect(page.get_by_role("button", name="Continue")).to_be_disabled()
    for _ in range(3):
        press(page, "Choose")
    press(page, "Continue")

    go_on(page, "instructions-1", "Start")
    expect(page.locator(".clockbar h2")).to_have_text(f"System A: {HOSTILE}")
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"(10:00|[5-9]:\d\d) left"))
    expect(page.locator(".card")).to_have_count(8)
    expect(page.locator(".term")).to_have_count(0)
    first_page = page.locator(".card h3").all_text_contents()
    for name in ("Less like this", "I am done", "Yes, close"):
        press(page, name)
    choose(page, "survey-1", 1)
    page.get_by_label("What else").fill("Plain.")
    page.reload()
    expect(page.get_by_label("What else")).to_have_value("Plain.")
    go_on(page, "survey-1")

    go_on(page, "instructions-2", "Start")
    expect(page.locator(".card h3")).to_have_text(first_page)
    press(page.locator(".term"), "More about")
    expect(page.locator('[data-pending="0"] .status')).to_contain_text("More about")
    assert b"pilot/" not in b"".join(received)
    before_blind = b"".join(received)
    server.stop()
    serve(study.store.path, command=("study", "serve"), port=server.port)
    page.reload()
    expect(page.locator(".status")).to_contain_text("More about")
    for name in ("I am done", "Yes, close"):
        press(page, name)
    for step, place in [("survey-2", 4), ("choices", 1), ("blind", 1)]:
        choose(page, step, place)
        press(page, "Continue")
    results, everything = finish(page, study, received)

    scores = (
        results.table("measures").query("participant == 'P001'").set_index(["measure", "condition"]).score
    )
    assert [scores[name].tolist() for name in ("overall", "paper ratings", "term thumbs")] == [
        [2, 5],
        [1, 0],
        [0, 1],
    ]
    assert scores["average precision"].tolist() == [1, 1]
    assert set(results.table("choices").query("participant == 'P001'").condition) == {"limeade"}
    for paper_id in results.table("blind-ratings").query("participant == 'P001'").paper_id:
        assert f'"{paper_id}"'.encode() not in before_blind
        assert f'"{paper_id}"'.encode() in everything
    for hidden in ("a private remark", "/baseline", *other["invitation"].values()):
        assert hidden.encode() not in everything

    for path in ("/", "/?p=0123", "/logs", "/studies", "/feed?feed=fairness-fan-0"):
        page.goto(server.url + path)
        expect(page.get_by_text("This link opens no study")).to_be_visible()
        expect(page.get_by_test_id("stSidebar")).to_have_count(0)


def test_time_runs_out_on_an_explanations_only_feed(page, serve, library):
    study = create(library, "feed", interface='"explanations"')
    person = take_part(study, "P001", until="instructions")
    start(page, serve, study)
    go_on(page, "instructions-1", "Start")
    expect(page.locator(".term").first).to_be_visible()
    expect(page.locator(".term button, .advise")).to_have_count(0)
    ticks = [
        Event("setting", event_id=f"tick-1-{number}", time=events.now() + timedelta(seconds=10 * number))
        for number in range(61)
    ]
    events.append(study.store, person.owner, ticks, scope="study")
    at(page, "survey-1")
    person.refresh()
    assert person["curate-1"]["seconds"] == 600


def test_the_facet_study(page, serve, tagged):
    study = create(tagged, "facets", batches=1)
    _, received = start(page, serve, study)
    go_on(page, "consent", "I agree")
    go_on(page, "introduction")
    person = Participant(study, "P001")
    for part, (condition, sequence) in enumerate(
        zip(person.conditions, study.batch(0)["sequences"], strict=True), 1
    ):
        go_on(page, f"instructions-{part}", "Start")
        for number, item in enumerate(sequence, 1):
            step, values = f"item-{part}-{number}", item["values"]
            at(page, step)
            if number == 1:
                expect(page.locator(".text")).to_have_text("".join(item["sentences"]))
                expect(page.get_by_role("meter")).to_have_count(len(values) * condition.confidence)
                expect(page.locator("button.name")).to_have_count(len(values) * condition.highlights)
            if number == 1 and condition.highlights:
                press(page, f"Highlight {values[1]['name']}")
                expect(page.locator(".text [data-level]")).to_have_count(sum(map(bool, values[1]["levels"])))
                page.locator(".text").hover()
                page.evaluate(TIMED)
                page.reload()
            choose(page, step, all(value["is_true"] for value in values) != (number <= part))
            page.get_by_role("button", name="Submit").press("Enter")
        choose(page, f"survey-{part}", part)
        press(page, "Continue")
    results, everything = finish(page, study, received)

    scores = results.table("measures").set_index(["measure", "position"]).score
    assert scores["accuracy"].tolist() == [0.9, 0.8, 0.7, 0.6]
    assert scores["workload"].tolist() == [2, 3, 4, 5]
    lit = results.table("values").query("highlighted_seconds > 0")
    assert lit[["condition", "trial"]].to_numpy().tolist() == [["Conf+Sent", 1], ["Sent", 1]]
    assert lit.value.tolist() == [
        study.batch(0)["sequences"][part][0]["values"][1]["name"] for part in (2, 3)
    ]
    assert (results.table("decisions").merge(lit[["position", "trial"]]).pointer_on_text > 0).all()
    assert sequence[0]["sentences"][0].encode() in everything
    for hidden in (b"hidden-", b"Unseen", b"is_true", b"true_positive"):
        assert hidden not in everything
