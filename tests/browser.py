"""Headless browsers. A test module gets the fixtures with `pytest_plugins = ["tests.browser"]`.

A test that uses `page` runs in Chromium, and with `@pytest.mark.firefox` in Firefox too.
Firefox always prefers the dark scheme, since `emulate_media` has no effect there. Nor does
`go_back` return within a page: call `history.back()`.
"""

import os
import shutil

import pytest

# Neither browser may reach another machine: no updates, no telemetry and no look-ups of names.
_CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]
_FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "browser.region.network.url": "",
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.unified": False,
    "layout.css.prefers-color-scheme.content-override": 0,
    # Spare processes only cost time.
    "dom.ipc.processPrelaunch.enabled": False,
}


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("firefox"):
        metafunc.parametrize("browser", ["chromium", "firefox"], indirect=True)


def _executable(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"none of {', '.join(names)} is on PATH")


@pytest.fixture(scope="module")
def playwright():
    """Not kept for the session: while Playwright runs, `asyncio.run` fails in any other test."""
    with pytest.importorskip("playwright.sync_api").sync_playwright() as running:
        yield running


@pytest.fixture(scope="module")
def chromium(playwright):
    executable = _executable("chromium", "chromium-browser", "google-chrome")
    with playwright.chromium.launch(executable_path=executable, args=_CHROMIUM_FLAGS) as started:
        yield started


@pytest.fixture(scope="module")
def firefox(playwright):
    """The stock browser, driven by WebDriver BiDi."""
    with playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=_executable("firefox", "firefox-esr"),
        firefox_user_prefs=_FIREFOX_PREFERENCES,
        # Without this, a released Firefox ignores "services.settings.server".
        env={**os.environ, "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},
    ) as started:
        yield started


@pytest.fixture
def browser(request):
    return request.getfixturevalue(getattr(request, "param", "chromium"))


@pytest.fixture
def page(browser):
    """A fresh tab. An error that a script does not catch fails the test."""
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert not errors


@pytest.fixture
def check_accessibility(page):
    """Fails if axe-core finds a fault in the page as it stands, or the page scrolls sideways."""
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()

    def check():
        results = axe.run(page)
        assert not results.violations_count, results.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    return check
