import io
import re

import pandas as pd
from playwright.sync_api import expect

from tests.app.dashboard.browser import Visit
from tests.app.server import MEAN_MASS
from tests.conftest import PENGUINS

# No plan reads these words, so the model has to write a script.
FREE_FORM = "Tell me the mean body_mass_g, the way a poet would compute it"
BY_SPECIES = "How does body mass differ by species?"


def test_from_sign_in_to_the_report(visit, model):
    page = visit.page
    page.goto("/")
    visit.check_usable()
    visit.sign_in()
    visit.sees("No datasets yet")
    visit.add_file("penguins.csv", PENGUINS.read_bytes())
    visit.sees("344 rows · 8 columns")
    visit.check_usable()

    visit.click("penguins.csv", "link")
    expect(page.get_by_role("row", name="body_mass_g")).to_contain_text("4,050")
    visit.check_usable()

    visit.click("Questions", "link")
    page.get_by_label("Goal").fill("What drives body mass?")
    page.get_by_label("How many").fill("3")
    visit.click("Propose questions")
    visit.click("Run 3 questions")
    visit.sees(re.compile(r"Answered\s*3"))

    visit.click("Questions", "link")
    page.get_by_label("Your own question").fill(FREE_FORM)
    visit.click("Add question")
    expect(page.get_by_role("checkbox", name=FREE_FORM)).to_be_checked()
    visit.check_usable()
    model.scripts = [MEAN_MASS.replace("body_mass_g", "weight")]
    model.hold()
    visit.click("Run 1 question")
    steps = page.get_by_role("list", name="Steps").locator("code")
    expect(steps).to_have_text(["code_generator"])
    model.may_answer.set()
    corrected = ["code_generator", "sandbox_execute", "code_corrector", "sandbox_execute", "result_analyzer"]
    expect(steps).to_have_text([*corrected, "insight_writer"])
    expect(page.get_by_role("group", name="Traceback")).to_contain_text("KeyError: 'weight'")
    expect(page.get_by_role("deletion")).to_contain_text("df['weight']")
    expect(page.get_by_role("insertion")).to_contain_text("df['body_mass_g']")
    page.get_by_role("button", name="Correct the script").click()
    expect(page.get_by_role("group", name="Prompt for")).to_contain_text("KeyError: 'weight'")
    visit.check_usable()

    visit.click("Insights", "link")
    cards = page.get_by_role("article")
    expect(cards).to_have_count(4)
    expect(cards.first).to_contain_text("Supported")
    expect(cards.first.get_by_role("img", name="Chart")).to_have_js_property("complete", True)
    own = cards.filter(has_text=FREE_FORM)
    expect(own).to_contain_text("Unchecked")
    own.get_by_role("button", name=re.compile(r"^4,?20")).hover()
    expect(page.get_by_role("tooltip")).to_contain_text("4,201.754386")
    page.keyboard.press("Escape")
    visit.check_usable()

    visit.click("Cleaning", "link")
    page.get_by_role("switch", name="Fill the gaps in body_mass_g").click()
    expect(page.get_by_role("row", name="body_mass_g Missing")).to_contain_text("20")
    name, content = visit.download("CSV")
    cleaned = pd.read_csv(io.BytesIO(content))
    assert (name, len(cleaned), cleaned["body_mass_g"].isna().sum()) == ("penguins_cleaned.csv", 344, 0)
    visit.check_usable()
    visit.click("Run again")
    expect(page.get_by_text("The table has changed")).to_have_count(0)

    visit.click("Insights", "link")
    own.get_by_role("switch", name="In the report").click()
    visit.sees(re.compile(r"Left out\s*1"))

    visit.click("Report", "link")
    expect(page.frame_locator("iframe").get_by_role("heading", level=1)).to_have_text("penguins.csv")
    name, content = visit.download("Web page")
    assert name == "penguins_report.html"
    assert b"body mass" in content
    assert FREE_FORM.encode() not in content
    assert visit.download("PDF")[1].startswith(b"%PDF")
    visit.check_usable()


def test_one_click_analyses_the_example(visit):
    visit.open()
    visit.click("Add the example")
    visit.click("Analyse")
    expect(visit.page.get_by_role("article").first).to_contain_text("Supported")
    assert "/insights/" in visit.page.url


def test_an_edited_script_replaces_its_finding(visit, server, dataset):
    server.ended(server.start(dataset, BY_SPECIES))
    visit.open("insights", dataset)
    visit.click("Script")
    visit.page.get_by_label("Script, with the table").fill("print('heaviest:', df['body_mass_g'].max())")
    visit.click("Run this script")
    expect(visit.page.get_by_role("group", name="Output")).to_have_text("heaviest: 6300.0")
    visit.click("Insights", "link")
    visit.sees(re.compile(r"Earlier versions\s*1"))
    expect(visit.page.get_by_role("article")).to_contain_text(["Unchecked"])


def test_a_command_on_the_same_folder_shows_at_once(visit, server, dataset):
    server.ended(server.start(dataset, BY_SPECIES))
    visit.open("cleaning", dataset)
    visit.sees("No figure has changed")
    assert server.command("clean", PENGUINS, "--clean", "all", "--to", "clean.csv").wait() == 0
    visit.sees("19 before cleaning")
    visit.sees("The table has changed")


def test_a_run_is_cancelled_and_retried_by_keyboard(visit, server, model, dataset):
    model.hold()
    server.start(dataset, FREE_FORM)
    visit.open("runs", dataset)
    cancel = visit.page.get_by_role("button", name="Cancel")
    expect(cancel).to_be_visible()
    for _ in range(40):
        visit.page.keyboard.press("Tab")
        if cancel.evaluate("button => button === document.activeElement"):
            break
    visit.page.keyboard.press("Enter")
    visit.sees("Cancelled")
    model.may_answer.set()
    expect(visit.page.get_by_role("button", name="Retry")).to_be_focused()
    visit.page.keyboard.press("Enter")
    expect(visit.page.get_by_role("article")).to_contain_text("Unchecked")


def test_every_view_opens_from_its_address_in_the_dark_on_a_phone(browser, server, dataset):
    run = server.ended(server.start(dataset, BY_SPECIES))
    views = {
        ("profile", "q=bill&sort=missing"): "2 columns",
        ("profile", "view=associations"): "flipper_length_mm",
        ("profile", "view=rows&page=2"): "Rows 26–50 of 344",
        ("profile", "view=reading"): "Header row",
        ("questions", ""): BY_SPECIES,
        ("runs", f"run={run['id']}"): "From a checked plan",
        ("insights", "show=supported"): "Gentoo",
        ("cleaning", "view=rows"): "Rows after cleaning",
        ("report", ""): "Download",
    }
    with Visit(browser, server, color_scheme="dark", viewport={"width": 390, "height": 800}) as visit:
        for (tab, query), text in views.items():
            visit.open(tab, dataset, query)
            visit.sees(text)
            visit.check_usable()
        for tab, text in {"": "penguins.csv", "experiments/": "No experiments", "status/": "Reading files"}.items():
            visit.open(tab)
            visit.sees(text)
            visit.check_usable()
        expect(visit.page.locator("html")).to_have_class(re.compile("dark"))
