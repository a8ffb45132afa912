import subprocess

import pandas as pd
from playwright.sync_api import expect

from tests.app.dashboard.browser import Visit
from tests.app.server import Server
from tests.conftest import PENGUINS

MARKUP = "<script>alert(1)</script>"
IMAGE = "<img src=x onerror=alert(2)>"


def test_markup_and_japanese_show_as_typed(visit, server):
    table = pd.DataFrame({MARKUP: [IMAGE, "東京"] * 20, "売上高": [row % 2 * 50 + row for row in range(40)]})
    dataset = server.upload(table.to_csv(index=False).encode(), f"{IMAGE}.csv")
    server.post(f"{dataset}/questions", run=True, count=3)
    server.all_ended(dataset)
    for tab, query in [("profile", ""), ("profile", "view=rows"), ("questions", ""), ("insights", "")]:
        visit.open(tab, dataset, query)
        for text in (MARKUP, "売上高"):
            visit.sees(text)
        expect(visit.page.locator("main script, img[src=x]")).to_have_count(0)
    expect(visit.page.get_by_role("img", name="売上高").first).to_be_visible()
    visit.click("Report", "link")
    expect(visit.page.frame_locator("iframe").get_by_text(MARKUP).first).to_be_visible()
    assert visit.download("Markdown")[0].endswith("_report.md")


def test_a_refused_file_or_address_says_why_in_place(visit):
    visit.open()
    visit.add_file("large.csv", b"1,2\n" * 600_000)
    visit.sees("It has 2.4 MB, and the limit is 2 MB.")
    visit.add_file("picture.csv", b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    expect(visit.page.get_by_role("listitem").filter(has_text="picture.csv")).to_contain_text("Could not be read")
    address = visit.page.get_by_label("URL or Kaggle name")
    address.fill("my table")
    visit.click("Fetch")
    expect(visit.page.locator("form").get_by_role("alert")).to_contain_text("http")
    expect(address).to_have_value("my table")
    visit.forgive("status of 422")
    visit.check_usable()


def test_a_file_is_read_again_with_other_options(visit, server):
    dataset = server.upload(b"code,amount\n1,10\n2,-1\n3,30\n")
    visit.open("profile", dataset, "view=reading")
    visit.page.get_by_label("Words for missing").fill("-1")
    visit.click("Read again")
    visit.sees("16.7%")
    expect(visit.page.get_by_label("Words for missing")).to_have_value("-1")


def test_a_dataset_that_is_deleted_elsewhere_says_so(visit, server, dataset):
    visit.open("profile", dataset)
    visit.sees("body_mass_g")
    server.http.delete(dataset)
    visit.sees("There is no such dataset")
    visit.forgive("status of 404")


def test_a_dropped_connection_catches_up(visit, server, dataset):
    sockets, is_cut = [], False

    def pass_on(socket):
        sockets.append(socket)
        socket.close() if is_cut else socket.connect_to_server()

    visit.page.route_web_socket("**/ws?*", pass_on)
    visit.open("runs", dataset)
    visit.sees("Nothing has run yet")
    is_cut = True
    sockets[0].close()
    visit.sees("Reconnecting")
    server.ended(server.start(dataset, "How many rows are there?"))
    visit.sees("Nothing has run yet")
    is_cut = False
    expect(visit.page.get_by_role("article")).to_contain_text("344")
    expect(visit.page.get_by_text("Reconnecting")).to_have_count(0)


def test_an_ended_login_returns_to_the_same_page(browser, tmp_path):
    with Server(tmp_path / "home") as server, Visit(browser, server) as visit:
        del server.env["DATAMIND__AUTH__PASSWORD"]
        visit.open("questions", server.upload(PENGUINS.read_bytes()))
        visit.page.get_by_label("Your own question").fill("How many rows are there?")
        address = visit.page.url
        server.command("password", stdin=subprocess.PIPE).communicate("another long one\n")
        visit.click("Add question")
        visit.sees("You have been signed out")
        visit.sign_in("the wrong one")
        expect(visit.page.locator("form").get_by_role("alert")).to_contain_text("password")
        visit.sign_in("another long one")
        expect(visit.page.get_by_label("Your own question")).to_have_value("How many rows are there?")
        visit.click("Add question")
        visit.sees("Run 1 question")
        assert visit.page.url == address
        visit.forgive("status of 401")
        visit.forgive("WebSocket connection")


def test_the_printed_link_signs_in_and_a_second_click_on_it_does_no_harm(browser, tmp_path):
    with Server(tmp_path / "home", AUTH__PASSWORD=None) as server, Visit(browser, server) as visit:
        link = server.process.stdout.readline().split()[-1]
        visit.page.goto(link)
        visit.sees("No datasets yet")
        assert "code" not in visit.page.url
        with visit.page.expect_response("**/auth/login") as again:
            visit.page.goto(link)
        assert again.value.status == 401
        visit.click("Status", "link")
        visit.sees("No model")
        visit.forgive("status of 401")
