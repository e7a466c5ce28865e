#!/usr/bin/env python3
"""Times each page of the dashboard in headless Chromium, from a fresh load.

A page is usable once its first panel is drawn, and complete once the top bar says Live.

Usage: bench/dashboard_speed.py MODEL_FOLDER [WORD...]
"""

import argparse
import shutil
from pathlib import Path
from statistics import median
from urllib.parse import quote

from http_cost import serving
from processes import PROGRAM, cpu_seconds
from selenium import webdriver

FLAGS = ["--headless=new", "--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
TABS = ["overview", "lines", "collocates", "sources", "compare"]
STOPWATCH = """window.times = new Promise(done => {
    let usable;
    new MutationObserver(() => {
        if (document.querySelector("main .panel:not([aria-busy])")) usable ??= performance.now();
        if (document.querySelector("#link")?.textContent === "Live") done([usable, performance.now()]);
    }).observe(document, {subtree: true, childList: true, characterData: true});
});"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("words", nargs="*", default=["bubble", "deep state", "wall"])
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    routes = ["trends", "alerts", "watchlist", "sources", "atoms", "health"]
    routes += [f"word/{quote(word)}?tab={tab}" for word in args.words for tab in TABS]

    options = webdriver.ChromeOptions()
    for flag in FLAGS:
        options.add_argument(flag)
    service = webdriver.chrome.service.Service(shutil.which("chromedriver"))
    command = [str(PROGRAM), "serve", "--dir", str(args.folder), "--http", "0"]
    with (
        serving(command, "dashboard is at") as (engine, link),
        webdriver.Chrome(service=service, options=options) as browser,
    ):
        browser.set_window_size(1400, 900)
        browser.get(link)
        browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": STOPWATCH})
        print(f"{'median of ' + str(args.repeats):40} usable ms  complete ms  page CPU ms  engine CPU ms")
        for route in routes:
            start_s, runs = cpu_seconds(engine), []
            for _ in range(args.repeats):
                browser.get("about:blank")
                browser.execute_cdp_cmd("Performance.enable", {"timeDomain": "threadTicks"})
                browser.get(f"{link.split('?')[0]}#/{route}")
                times = browser.execute_async_script("times.then(arguments[0])")
                metrics = browser.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
                browser.execute_cdp_cmd("Performance.disable", {})
                runs.append(times + [1000 * m["value"] for m in metrics if m["name"] == "TaskDuration"])
            usable, complete, page_ms = map(median, zip(*runs, strict=True))
            cpu_ms = 1000 * (cpu_seconds(engine) - start_s) / args.repeats
            print(f"{route:40} {usable:9.0f} {complete:12.0f} {page_ms:12.0f} {cpu_ms:14.0f}", flush=True)


if __name__ == "__main__":
    main()
