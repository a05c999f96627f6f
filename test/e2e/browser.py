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

# The contrast of each text with its background, as WCAG defines it.
CONTRASTS = """
    const parts = (colour) => colour.match(/[\\d.]+/g).map(Number);
    const luminance = (colour) => parts(colour).slice(0, 3).map((part) => part / 255)
        .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4))
        .reduce((sum, part, index) => sum + part * [0.2126, 0.7152, 0.0722][index], 0);
    const background = (element) => {
        const colour = getComputedStyle(element).backgroundColor;
        return parts(colour)[3] === 0 ? background(element.parentElement) : colour;
    };
    return [...document.querySelectorAll("body *")]
        .filter((each) => each.checkVisibility())
        .filter((each) => [...each.childNodes].some((node) => node.nodeType === 3 && node.data.trim()))
        .map((each) => {
            const both = [getComputedStyle(each).color, background(each)].map(luminance);
            return [(Math.max(...both) + 0.05) / (Math.min(...both) + 0.05), each.textContent];
        });
"""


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

    def emulate(self, width=1200, scheme="light"):
        screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def of_each(self, selector, expression):
        script = f"return [...document.querySelectorAll(arguments[0])].map(each => {expression})"
        return self.execute_script(script, selector)

    def overflow(self):
        """The pixels by which the page is wider than the screen."""
        return self.of_each("html", "each.scrollWidth - each.clientWidth")[0]

    def lowest_contrast(self):
        return min(self.execute_script(CONTRASTS))

    def press(self, *keys):
        webdriver.ActionChains(self).send_keys(*keys).perform()

    def tab_to(self, selector):
        for _ in range(50):
            self.press(webdriver.Keys.TAB)
            if self.execute_script("return document.activeElement.matches(arguments[0])", selector):
                return
        raise AssertionError(f"the keyboard does not reach {selector}")

    def lines(self):
        """The known values of each line of the charts, by its name. Of two with one name, the first wins."""
        script = "return [...charts.values()].flatMap(chart => chart.data.lines)"
        lines = reversed(self.execute_script(script))
        return {line["name"]: [value for value in line["values"] if value is not None] for line in lines}

    def texts(self, selector):
        """Read in one step, since the page replaces its parts."""
        return self.of_each(selector, "each.innerText")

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
