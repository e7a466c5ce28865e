"""Headless browsers that can reach no other machine, and the dashboard as a user sees it in one."""

import csv
import shutil
from urllib.parse import urlencode

import engines
import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains

DESK, PHONE = (1150, 700), (360, 740)
CHROMIUM_FLAGS = [
    "--headless=new",
    "--no-sandbox",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
    "browser.download.viewableInternally.enabledTypes": "",
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
}


def program(name):
    path = shutil.which(name)
    assert path, f"{name} is missing; `.ci/run tools` installs it"
    return path


def chromium(downloads):
    options = webdriver.ChromeOptions()
    for flag in CHROMIUM_FLAGS:
        options.add_argument(flag)
    options.accept_insecure_certs = True
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    driver = webdriver.Chrome(
        service=webdriver.chrome.service.Service(program("chromedriver")), options=options
    )
    driver.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(downloads)}
    )
    return driver


def firefox(downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("-headless")
    for name, value in {**FIREFOX_PREFERENCES, "browser.download.dir": str(downloads)}.items():
        options.set_preference(name, value)
    log = str(downloads.parent / "geckodriver.log")
    return webdriver.Firefox(
        service=webdriver.firefox.service.Service(program("geckodriver"), log_path=log), options=options
    )


class Page:
    def __init__(self, start, downloads):
        self.driver, self.downloads, self.url = start(downloads), downloads, ""
        self.run = self.driver.execute_script
        self.is_chromium = start is chromium
        self.driver.set_window_size(*DESK)

    def emulate(self, size, scheme="light"):
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", media)

    def sign_in(self, link):
        self.url = link.split("?")[0]
        self.driver.get(link + "#/nowhere")
        self.settle()

    def visit(self, route, **params):
        self.run(
            "location.hash = arguments[0]", f"#/{route}" + (f"?{urlencode(params, True)}" if params else "")
        )
        self.settle()

    def settle(self):
        """Waits until the page says that it is no longer updating."""
        self.driver.execute_async_script("""const done = arguments[0];
            const state = () => document.querySelector("#link")?.textContent ?? "Updating";
            const check = () => state() === "Updating" ? setTimeout(check, 5) : done();
            setTimeout(check);""")

    def catch_up(self):
        """Brings the next heartbeat forward, as coming back to the tab does."""
        self.run("document.dispatchEvent(new Event('visibilitychange'))")

    def each(self, selector, field="textContent"):
        return self.run(
            "return [...document.querySelectorAll(arguments[0])].map(e => e[arguments[1]])", selector, field
        )

    def until(self, condition, lack):
        try:
            engines.wait_for(condition)
        except AssertionError:
            pytest.fail(f"{lack} in: {self.each('body', 'innerText')[0]}")

    def shows(self, selector, text=""):
        self.until(lambda: any(text in found for found in self.each(selector)), f"no {selector} has {text!r}")

    def find(self, selector, text=""):
        self.shows(selector, text)
        script = """const [selector, text] = arguments;
            const found = [...document.querySelectorAll(selector)].find(e => e.textContent.includes(text));
            found.scrollIntoView({block: "center"});
            return found;"""
        return self.run(script, selector, text)

    def act(self):
        return ActionChains(self.driver, duration=0)

    def click(self, selector, text=""):
        self.find(selector, text).click()
        self.settle()

    def press(self, *keys):
        self.act().send_keys(*keys).perform()
        self.settle()

    def type(self, selector, *keys):
        """Replaces what the box holds."""
        self.run("arguments[0].focus(); arguments[0].select()", self.find(selector))
        self.press(*keys)

    def download(self, selector, text):
        """The file's name and bytes."""
        self.click(selector, text)

        def finished():
            files = list(self.downloads.iterdir())
            return (
                len(files) == 1
                and files[0].suffix == f".{text.lower()}"
                and files[0].stat().st_size
                and files[0]
            )

        file = engines.wait_for(finished)
        content = file.read_bytes()
        file.unlink()
        return file.name, content

    def download_table(self, within):
        name, content = self.download(f"{within} button", "CSV")
        return name, list(csv.DictReader(content.decode("utf-8-sig").splitlines()))

    def complaints(self):
        """Script errors and breaches of the security policy. A refused request is neither."""
        lines = self.driver.get_log("browser") if self.is_chromium else []
        return [line["message"] for line in lines if line["source"] != "network"]
