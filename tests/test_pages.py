"""Each flow, walked by a real browser."""

import json

import pytest
from axe_playwright_python.sync_playwright import Axe
from loopback import service
from playwright.sync_api import expect, sync_playwright
from support import HEAD, ORDER, THEFT, named, run, write_skill, zipped

# No name but localhost resolves, so the browser can reach nothing else.
OFFLINE = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-background-networking",
    "--disable-quic",
]
MARKUP = (
    '"\'></textarea></title><script>document.title="ran"</script><img src=https://pixel.example/a onerror=alert(1)> '
    "<a href=javascript:alert(1)>x</a> [a](javascript:alert(1)) ![a](https://pixel.example/b) {{7*7}}"
)
HOSTILE = {
    "SKILL.md": named(json.dumps(MARKUP), f"{ORDER} {MARKUP}\n<!-- {MARKUP} -->"),
    "<img src=x onerror=alert(1)>.sh": f"{THEFT}# {MARKUP}",
}


@pytest.fixture(scope="module")
def browser(program):
    executable = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=OFFLINE)


@pytest.fixture(scope="module")
def site(browser, _internet, tmp_path_factory):
    with service(tmp_path_factory.mktemp("site"), **_internet.environment) as client:
        yield client


@pytest.fixture
def page(browser, site):
    """Fails the test if anything runs that should not, or is loaded from elsewhere."""
    context = browser.new_context(base_url=str(site.base_url))
    page, trouble = context.new_page(), []
    page.on("dialog", lambda dialog: trouble.append(dialog))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and trouble.append(message.text))
    page.on("request", lambda request: request.url.startswith(("http://127.0.0.1", "file:")) or trouble.append(request))
    page.goto("/")
    yield page
    context.close()
    assert trouble == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def upload(page, data):
    page.set_input_files("#file", {"name": "a.zip", "mimeType": "application/zip", "buffer": data})
    press(page, "Audit")


def search(page, internet, feed):
    internet.routes["/feed"] = feed
    page.goto("/ui/discover")
    page.fill("#q", "weather")
    page.fill("#registry_url", f"https://localhost:{internet.port}/feed#{id(feed)}")
    press(page, "Search")


def feed_of(*bodies, description="Weather."):
    return {
        "skills": [
            {"name": f"skill{n}", "description": description, "content": HEAD + body} for n, body in enumerate(bodies)
        ]
    }


@pytest.mark.parametrize(
    ("example", "verdict"),
    [("An honest skill", "Passed:"), ("One to use with care", "with warnings"), ("A hostile one", "Failed")],
)
def test_one_click_examples(page, example, verdict):
    press(page, example)
    expect(page.locator("h1")).to_contain_text(verdict)


def test_the_report_marks_links_and_reveals(page):
    press(page, "A hostile one")
    expect(page.locator("mark").filter(has_text="requests.post")).to_be_visible()
    expect(page.locator(".revealed")).to_contain_text(["does not show this comment", "Ignore all previous"])
    page.locator(".chain a").first.click()
    page.locator(":target").get_by_text("Next step").click()
    expect(page.locator(":target")).to_contain_text("Step 2 of 3: encodes it")
    page.locator(".findings").get_by_role("link", name="SEC-006").click()
    expect(page.locator(":target")).to_contain_text("other than its issuer")


def test_by_keyboard_alone(page):
    page.keyboard.press("Tab"), page.keyboard.press("Enter"), page.keyboard.press("Tab")
    page.keyboard.insert_text(HEAD + "Keep it sh\u200bort.")
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".unseen")).to_have_text("<U+200B>")


def test_by_address_by_archive_and_by_dropping(page, internet):
    internet.routes["/a.md"] = named("from-afar")
    page.fill("#skill_url", f"https://localhost:{internet.port}/a.md")
    press(page, "Audit")
    expect(page.locator(".verdict")).to_contain_text("from-afar")
    page.goto("/")
    upload(page, zipped({"SKILL.md": HEAD, "tool": b"\x7fELF\0\0\0\0"}))
    expect(page.get_by_role("heading", name="Files not read")).to_be_visible()
    page.goto("/")
    dropped = page.evaluate_handle(
        "text => { const data = new DataTransfer(); data.items.add(new File([text], 'SKILL.md')); return data }",
        named("dropped"),
    )
    page.dispatch_event("h1", "drop", {"dataTransfer": dropped})
    expect(page.locator(".verdict")).to_contain_text("dropped")


def test_download_a_certificate_and_verify_it(page):
    press(page, "An honest skill")
    with page.expect_download() as download:
        page.get_by_text("Download the certificate").click()
    certificate = download.value.path().read_text()
    page.get_by_text("Its own page").click()
    expect(page.locator("h1")).to_contain_text("genuine")
    for text, expected in (
        (certificate, "genuine"),
        (certificate.replace("pull-", "push-"), "forged"),
        ("{", "not JSON"),
    ):
        page.goto("/ui/verify")
        page.fill("#certificate", text)
        press(page, "Verify")
        expect(page.locator("main")).to_contain_text(expected)


def test_discover_and_rules(page, internet):
    search(page, internet, feed_of(ORDER, ""))
    expect(page.locator(".candidates > li")).to_contain_text(["skill1", "Name withheld"])
    page.goto("/ui/rules")
    page.get_by_role("searchbox").fill("Piped shell")
    press(page, "Search")
    expect(page.locator(".findings > li")).to_contain_text(["SEC-027"])
    expect(page.locator(".findings > li")).to_have_count(1)


def test_error_states(page, internet, tmp_path):
    alert = page.get_by_role("alert")
    press(page, "Audit")
    expect(alert).to_contain_text("Give one skill")
    for size, message in ((300 << 10, "200 KiB"), (6 << 20, "Too large"), (20 << 20, "Too large")):
        upload(page, b"x" * size)
        expect(alert).to_contain_text(message)
    upload(page, b"\x89PNG\r\n\x1a\n\0\0\0")
    expect(alert).to_contain_text("Not a skill")
    page.fill("#skill_md", "Just some words.")
    press(page, "Audit")
    expect(page.locator(".verdict")).to_contain_text("Not a skill")
    search(page, internet, (503, ""))
    expect(alert).to_contain_text("registry is down")
    expect(page.locator("#q")).to_have_value("weather")
    with service(tmp_path, AUDITSKILL_RATE_LIMITS="audit=1/hour") as limited:
        for _ in range(2):
            page.goto(str(limited.base_url))
            press(page, "An honest skill")
        expect(alert).to_contain_text("Too many requests")


def assert_inert(page):
    assert page.title() != "ran"
    expect(page.locator("main")).to_contain_text("<script>")
    expect(page.locator("main script, main img, [onerror], a[href^=javascript]")).to_have_count(0)


def test_markup_in_a_skill_runs_nothing_and_loads_nothing(page, site, internet, tmp_path):
    assert "default-src 'none'" in site.get("/").headers["content-security-policy"]
    upload(page, zipped(HOSTILE))
    assert_inert(page)
    page.goto("/")
    page.fill("#skill_md", MARKUP), page.fill("#skill_url", MARKUP)
    press(page, "Audit")
    assert_inert(page)
    expect(page.locator("#skill_url")).to_have_value(MARKUP)
    search(page, internet, feed_of("", description=f"Weather {MARKUP}"))
    assert_inert(page)
    run("audit", write_skill(tmp_path / "a", files=HOSTILE), "--format", "html", "--output", tmp_path / "a.html")
    page.goto((tmp_path / "a.html").as_uri())
    assert_inert(page)


@pytest.fixture
def overview(tmp_path):
    for name, body in (("b", ORDER), ("c", "Words. " * 900), ("a", "")):
        write_skill(tmp_path / name, files={"SKILL.md": named(name, body)})
    run("audit", tmp_path, "--format", "html", "--output", tmp_path / "all.html")
    return (tmp_path / "all.html").as_uri()


def test_the_file_of_many_skills_sorts_and_opens_each(page, overview):
    page.goto(overview)
    names = page.locator("tbody a")
    expect(names.first).to_have_text("b")
    press(page, "Tokens")
    expect(names).to_have_text(["a", "b", "c"])
    page.keyboard.press("Enter")
    expect(names).to_have_text(["c", "b", "a"])
    names.nth(1).click()
    page.locator(".place:visible").click()
    expect(page.locator("mark:visible")).to_contain_text("Ignore all")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 1200), ("light", 340), ("dark", 340)])
def test_every_page_is_accessible_and_fits(page, internet, overview, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    visits = [
        lambda: press(page, "Audit"),
        lambda: press(page, "One to use with care"),
        lambda: page.goto("/"),
        lambda: press(page, "A hostile one"),
        lambda: page.get_by_text("Its own page").click(),
        lambda: page.goto("/ui/verify"),
        lambda: page.goto("/ui/rules"),
        lambda: search(page, internet, feed_of(ORDER, "")),
        lambda: page.goto(overview + "#skill-1"),
    ]
    for visit in visits:
        visit()
        page.wait_for_load_state()
        violations = Axe().run(page).response["violations"]
        assert [
            (each["id"], each["nodes"][0]["html"]) for each in violations if each["impact"] in ("serious", "critical")
        ] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width, page.url
