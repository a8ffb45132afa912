import re
import threading

from playwright.sync_api import expect

from tests.app.test_chat import QUESTION
from tests.conftest import PENGUINS

MARKUP = "<img src=x onerror=alert(1)>"
SHIPPING = f"# Shipping\n\nExpress delivery costs 45 euros.\n\n# Returns\n\nWrite {MARKUP} on the parcel.\n"
CARRY = """files => {
    const carried = new DataTransfer();
    for (const [name, text] of Object.entries(files)) carried.items.add(new File([text], name));
    return carried;
}"""
# A view closes when the router has taken in the new address, which on a busy machine is after a deletion has ended.
KEEP_THE_ADDRESS = "() => { history.replaceState = () => {} }"


def drop(page, files):
    carried = {"dataTransfer": page.evaluate_handle(CARRY, files)}
    page.get_by_role("heading", level=1).dispatch_event("dragenter", carried)
    expect(page.get_by_text("Drop to add to your workspace")).to_be_visible()
    page.get_by_role("heading", level=1).dispatch_event("drop", carried)


def ask(page, text):
    """The exchange that it starts."""
    expect(page.get_by_role("button", name="Send", exact=True)).to_be_visible()
    earlier = page.get_by_role("article").count()
    page.get_by_role("textbox", name="Message").fill(text)
    page.keyboard.press("Enter")
    exchange = page.get_by_role("article").nth(earlier)
    expect(exchange).to_contain_text(text)
    return exchange


def test_from_dropped_files_to_cited_answers_and_their_deletion(visit, server, model):
    page = visit.page
    visit.open("chat/")
    visit.sees("Ask your workspace")
    drop(page, {"shipping.md": SHIPPING, "penguins.csv": PENGUINS.read_text(), "empty.txt": ""})
    visit.sees("Added shipping.md")
    visit.sees("344 rows · 8 columns")
    visit.sees("empty.txt was not added")
    visit.forgive("422")
    visit.check_usable()

    may_end = threading.Event()

    def held_before_the_end(events):
        *most, last = events
        yield from most
        may_end.wait(60)
        yield last

    model.replies = [model.success("Express delivery costs 45 euros.", deliver=held_before_the_end)]
    answer = ask(page, QUESTION)
    visit.sees("Draft, not checked yet")
    page.reload()
    expect(answer).to_contain_text(re.compile("Draft, not checked yet.*Express delivery"))
    may_end.set()
    answer.get_by_role("button", name="Source 1").click()
    expect(page.get_by_role("dialog")).to_contain_text(re.compile(r"shipping\.md, Shipping.*45 euros"))
    page.keyboard.press("Escape")
    expect(answer).not_to_contain_text("Draft")
    answer.get_by_role("button", name="kb_search").click()
    expect(answer.get_by_role("group", name="What it found")).to_contain_text("shipping.md")

    answer = ask(page, "Does body mass differ by species?")
    expect(answer.get_by_role("img", name="Chart")).to_have_js_property("complete", True)
    expect(answer.get_by_role("link", name="Open the insight")).to_be_visible()

    server.call("memory_save", text="The board meets on Fridays.")
    for decision, state, left in (("Deny", "Refused", 1), ("Allow", "Done", 0)):
        answer = ask(page, "Forget that the board meets on Fridays.")
        expect(answer.get_by_role("region", name="Approval")).to_contain_text("The board meets on Fridays.")
        if left:
            visit.check_usable()
        visit.click(decision)
        expect(answer.get_by_role("button", name="memory_forget")).to_contain_text(state)
        assert len(server.get("/memories")) == left

    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")
    expect(page.get_by_role("link", name=re.compile(" model$"))).to_be_visible()
    visit.check_usable()

    visit.click("Workspace", "link")
    page.get_by_role("button", name=re.compile(r"^shipping\.md")).click()
    page.reload()
    visit.sees(MARKUP)
    visit.check_usable()
    page.evaluate(KEEP_THE_ADDRESS)
    visit.click("Delete shipping.md")
    visit.click("Delete")
    visit.sees("No documents yet")
    assert server.get("/documents") == []

    page.set_viewport_size({"width": 1280, "height": 800})
    visit.open(f"chat/?id={server.get('/conversations')[0]['id']}")
    expect(page.get_by_role("article").first).to_be_visible()
    page.evaluate(KEEP_THE_ADDRESS)
    page.get_by_role("navigation", name="Conversations").get_by_role("button", name="Delete").click()
    visit.click("Delete")
    visit.sees("Your conversations are kept here.")
