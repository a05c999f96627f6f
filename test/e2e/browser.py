"""Headless Chromium, which can reach loopback alone."""

import os
import shutil

from rig.process import environment, free_port, wait_for
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

FLAGS = """
    --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --no-proxy-server
    --disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1200,900
""".split()


class Browser(webdriver.Chrome):
    def __init__(self, folder):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        own = [f"--user-data-dir={folder}", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        for flag in FLAGS + own + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        variables = environment() | {"HOME": str(folder)}
        service = Service(shutil.which("chromedriver"), port=free_port(), env=variables)
        super().__init__(service=service, options=options)

    def texts(self, selector):
        """Read in one step, since the page replaces its parts."""
        script = "return [...document.querySelectorAll(arguments[0])].map(each => each.innerText)"
        return self.execute_script(script, selector)

    def wait_for_text(self, selector, text):
        wait_for(f"{text!r} in {selector}", lambda: any(text in each for each in self.texts(selector)))

    def follow(self, text):
        self.execute_script("[...document.links].find(link => link.text === arguments[0]).click()", text)

    def plot(self):
        wait_for("a chart", lambda: self.texts("figure .plot canvas"))
        return self.find_element("css selector", "figure .plot")

    def chart(self, expression, *arguments):
        return self.execute_script(f"const [chart] = charts.values(); return {expression}", *arguments)

    def pointer_at(self, seconds, actions=None):
        """Moves to a Unix time on the first chart."""
        plot = self.plot()
        x = self.chart("chart.graph.toDomXCoord(arguments[0])", seconds * 1000) - plot.size["width"] / 2
        return (actions or webdriver.ActionChains(self)).move_to_element_with_offset(plot, round(x), 0)

    def colour_at(self, seconds):
        """Near the top of the first chart."""
        x = self.chart("chart.graph.toDomXCoord(arguments[0])", seconds * 1000)
        return self.chart("[...chart.graph.hidden_ctx_.getImageData(arguments[0], 3, 1, 1).data]", x)

    def fetched(self):
        return self.execute_script("return performance.getEntriesByType('resource').map(each => each.name)")

    def errors(self):
        return [entry["message"] for entry in self.get_log("browser") if entry["level"] == "SEVERE"]
