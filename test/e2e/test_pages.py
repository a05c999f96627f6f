"""The daemon's page and the replay's report, in Chromium."""

import json
import re
import time
from datetime import datetime
from urllib.parse import parse_qs, urlsplit

import pytest
from rig import web
from rig.process import output, wait_for
from rig.prometheus import Prometheus
from scripted import vector
from selenium.webdriver import Keys
from settings import fleet, header, load_rows, member, replay, target, trimtab

MARKUP = "<img src=x onerror=alert(1)>&amp;\"'<!--<script>"
NAMES = ".decisions td:first-child"
UNSERVED_RED = [0xC4, 0x16, 0x2A, 0xFF]
# Two surges, of which the second is the worse.
SURGES = [400] * 100 + [1200] * 20 + [400] * 100 + [1500] * 20 + [400] * 60


def address(daemon, query=""):
    return f"http://127.0.0.1:{daemon.port}/{query}"


@pytest.fixture
def with_past(own_exporter, tmp_path):
    """Starts a Prometheus that has three hours of these series, each a function of the minute."""
    servers = []

    def start(series, **jobs):
        began = int(time.time()) - 3 * 3600
        samples = (
            f"{name} {value(minute)} {began + 60 * minute}\n"
            for name, value in series.items()
            for minute in range(170)
        )
        (tmp_path / "past.txt").write_text("".join(samples) + "# EOF\n")
        backfill = ["promtool", "tsdb", "create-blocks-from", "openmetrics"]
        output([*backfill, tmp_path / "past.txt", tmp_path / "prometheus/data"])
        servers.append(Prometheus(tmp_path / "prometheus", {"load": own_exporter.server.port, **jobs}))
        return servers[-1]

    yield start
    for server in servers:
        server.kill()


def open_report(browser, folder, loads):
    settings = target("web") + "jump = false"
    assert replay(folder, settings, load_rows(loads), "--report", folder / "a.html").returncode == 0
    browser.get((folder / "a.html").as_uri())
    browser.plot()


def test_report_shows_the_reason_under_the_pointer(browser, tmp_path):
    rows = load_rows([400] * 40 + [1000] * 40 + ["NaN"] * 40 + [1000] * 40)
    assert replay(tmp_path, target("web"), rows, "--report", tmp_path / "a.html").returncode == 0
    browser.get((tmp_path / "a.html").as_uri())
    assert browser.texts(".figures td:first-child") == ["policy", "stock HPA", "HPA at the same cost"]
    assert "Permission is hereby granted" in browser.page_source

    browser.pointer_at(300).perform()
    browser.wait_for_text("figcaption", "load is 400, at 100 per replica")
    browser.pointer_at(1650).perform()
    browser.wait_for_text("figcaption", "the breaker is open (load: nan")
    demand, hpa, ready, policy = browser.texts(".legend output")
    assert (demand, hpa, ready, policy) == ("10", "1", "10", "10")
    assert browser.colour_at(1650) == [0xF9, 0xCF, 0xCB, 0xFF] != browser.colour_at(300)
    assert (browser.fetched(), browser.errors()) == ([], [])


def test_a_month_is_drawn_from_few_points_and_loses_no_peak(browser, tmp_path):
    loads = [500 + index % 97 for index in range(30 * 5760)]
    loads[100_000] = 1900
    replay(tmp_path, target("web"), load_rows(loads), "--report", tmp_path / "a.html")
    browser.get((tmp_path / "a.html").as_uri())
    browser.plot()
    assert browser.chart("chart.graph.numRows()") < 2100
    assert browser.chart("Math.max(...chart.graph.rawData_.map(row => row[1]))") == 19

    for reach in (100_000, 3000):
        drag = browser.pointer_at(1_500_000 - reach).click_and_hold()
        browser.pointer_at(1_500_000 + reach, drag).release().perform()
        wait_for("the zoom", lambda: browser.chart("chart.range[1] - chart.range[0]") < reach * 2200)
    assert browser.chart("chart.graph.rawData_.find(row => row[0] === 1500015000)[1]") == loads[100_001] / 100
    browser.pointer_at(1_500_000).double_click().perform()
    wait_for("the whole month", lambda: not browser.chart("chart.zoomed"))
    assert browser.errors() == []


def test_markup_in_a_report_stays_text(browser, tmp_path):
    settings = fleet().replace('name = "load"', f"name = {json.dumps(MARKUP)}")
    result = replay(
        tmp_path, settings, load_rows([400] * 9), "--target", MARKUP, "--report", tmp_path / "a.html"
    )
    assert result.stderr == ""
    browser.get((tmp_path / "a.html").as_uri())
    browser.pointer_at(60).perform()
    browser.wait_for_text("figcaption", f"{MARKUP} is 400")
    assert browser.texts("h2")[0] == f"default/{MARKUP}"
    assert (browser.texts("img"), browser.errors()) == ([], [])


def test_ten_thousand_targets_unhealthy_first(browser, daemon, own_prometheus, own_exporter):
    names = [f"app-{number:04}" for number in range(10_000)]
    own_exporter.update({"replicas" + member(name): 2 for name in names})
    own_exporter.update({"load" + member(name): "NaN" if name == "app-7777" else 200 for name in names})
    own_prometheus.wait_for("count(last_over_time(load[1h] offset 2s)) == 10000")
    settings = fleet("last_over_time(replicas[1h])", "last_over_time(load[1h])")
    own_exporter.clear()
    daemon.start(header(own_prometheus.url, interval="2s") + settings)
    browser.get(f"http://127.0.0.1:{daemon.port}/")
    browser.wait_for_text("p", "10000 targets, 1 unhealthy")
    assert browser.texts(NAMES) == [f"shop/{name}" for name in ["app-7777", *names[:99]]]
    browser.follow("Next")
    browser.wait_for_text("nav", "Page 2 of 100")
    assert browser.texts(NAMES)[0] == "shop/app-0099"

    browser.find_element("name", "search").send_keys("SHOP app-999")
    browser.wait_for_text("p", "10 of 10000 targets")
    assert browser.texts(NAMES) == [f"shop/{name}" for name in names[-10:]]
    assert browser.errors() == []


def test_page_of_a_target_follows_it(browser, daemon, prometheus, exporter):
    labels = f'{{namespace="shop",deployment={json.dumps(MARKUP)}}}'
    exporter.update({"replicas" + labels: 2, "load" + labels: 200})
    daemon.start(header(prometheus.url) + fleet(more=f"labels.team = {json.dumps(MARKUP)}"))
    browser.get(address(daemon))
    browser.wait_for_text(NAMES, f"shop/{MARKUP}")
    browser.follow(f"shop/{MARKUP}")
    browser.wait_for_text(".lead", "load is 200, at 100 per replica")
    assert f"team={MARKUP}" in browser.texts("dd")

    exporter["load" + labels] = 600
    browser.wait_for_text(".decisions td", "up from 2 to 6")
    exporter["load" + labels] = "NaN"
    browser.wait_for_text(".decisions td", "the breaker is open")
    browser.plot()
    wait_for("the fault in the chart", lambda: "nan" in browser.chart("chart.data.marks.sentences.at(-1)"))
    browser.wait_for_text(".note", "scrape Trimtab's /metrics")
    assert browser.fetched() and all(url.startswith(address(daemon)) for url in browser.fetched())
    assert (browser.texts("img"), browser.errors()) == ([], [])

    daemon.process.child.terminate()
    browser.wait_for_text(".notice", "Trimtab does not answer")
    browser.plot()
    browser.pointer_at(browser.chart("chart.data.to") / 1000 - 0.2).perform()
    browser.wait_for_text("figcaption", "nan")
    assert browser.texts(".legend output") == ["2", "6"]


def test_markup_in_an_address_stays_text(browser, daemon, prometheus):
    daemon.start(header(prometheus.url) + target("web"))
    browser.get(f"http://127.0.0.1:{daemon.port}/?namespace=a&name=<img src=x>")
    assert browser.texts("#notices + * .notice") == ["There is no target a/<img src=x>."]
    browser.get(address(daemon, '?search="><img src=x>&namespace="><img src=x>&state="><img src=x>'))
    assert browser.of_each("form [name]", "each.value") == ['"><img src=x>'] * 2 + [""]
    assert browser.texts("img") == []


def test_a_load_that_moves_within_its_tolerance_is_charted_from_the_gauges(
    browser, daemon, with_past, own_exporter
):
    def gauge(metric, name, more=""):
        return f'trimtab_{metric}{{target={json.dumps(name)},target_namespace="shop"{more}}}'

    past = {
        gauge("signal_value", MARKUP, ',signal="load"'): lambda minute: 960 + minute // 20 * 5,
        gauge("signal_value", "other", ',signal="load"'): lambda minute: 5000,
        gauge("desired_replicas", MARKUP): lambda minute: 10,
        gauge("breaker_state", MARKUP): lambda minute: 2 if 30 <= minute < 60 else 0,
    }
    prometheus = with_past(past, trimtab=daemon.port)
    labels = f'{{namespace="shop",deployment={json.dumps(MARKUP)}}}'
    own_exporter.update({"replicas" + labels: 10, "ready" + labels: 9, "load" + labels: 955})
    prometheus.wait_for("load offset 1s")
    daemon.start(header(prometheus.url) + fleet(more='ready = "ready"\nforecast.apply = false'))
    prometheus.wait_for("trimtab_ready_replicas and on () trimtab_forecast_peak_replicas")
    browser.get(address(daemon))
    browser.wait_for_text(NAMES, f"shop/{MARKUP}")
    browser.follow(f"shop/{MARKUP}")
    browser.plot()
    browser.wait_for_text(".lead", "Kept 10, because load is 955")
    assert browser.chart("chart.data.to - chart.data.from") < 3700_000

    browser.follow("Last day")
    browser.wait_for_text("[aria-current]", "Last day")
    titles = ["Replicas", "Signal load, at 100 per replica", "Forecast, in replicas"]
    wait_for("the charts, with no note", lambda: browser.texts(".legend strong, .note") == titles)
    lines = browser.lines()
    assert lines["load"] == [*range(960, 1001, 5), 955]
    assert (lines["ready"], lines["current"], lines["desired"][0]) == ([9], [10], 10)
    assert 2.9 < browser.chart("chart.data.to - chart.data.from") / 3600_000 < 3.3
    assert browser.colour_at(browser.chart("chart.data.from") / 1000 + 45 * 60) == [0xF9, 0xCF, 0xCB, 0xFF]
    assert (browser.texts("img"), browser.errors()) == ([], [])


def test_without_the_gauges_a_named_target_is_charted_from_its_own_queries(browser, daemon, with_past):
    past = {'load{pod="%s"}' % pod: lambda minute: 100 + minute // 60 for pod in "ab"}
    prometheus = with_past(past | {"replicas": lambda minute: 2 + minute // 100})
    daemon.start(header(prometheus.url) + target("web", load="load # of each pod") + "per_pod = true")
    browser.get(address(daemon, "?namespace=default&name=web&span=week"))
    browser.wait_for_text(".note", "the charts show its own queries")
    lines = browser.lines()
    assert (lines["load"][:3], lines["current"][:2]) == ([200, 202, 204], [2, 3])
    assert browser.errors() == []


def test_a_faulty_reading_has_its_query_its_source_its_start_and_a_link(browser, daemon, scripted):
    promql = 'sum(load{path="/a&b#<i>"})'
    scripted.replies = {"max(replicas)": vector(4), promql: vector(400)}
    source = f"""
        source.far.url = "{scripted.url}/thanos"
        source.far.headers.X-Key = "hush-header"
        source.far.params.key = "hush-parameter"
    """
    settings = target("web", load=promql) + 'source = "far"'
    daemon.start(header(scripted.url, more=source) + settings)
    healthy = daemon.wait_for_target("default/web", desired=4, breaker="closed")
    scripted.replies[promql] = vector("NaN")
    opened = daemon.wait_for_target("default/web", breaker="open")
    daemon.wait_cycles(3)

    browser.get(address(daemon, "?namespace=default&name=web"))
    browser.wait_for_text(".readings td", "the value is NaN")
    name, verdict, value, query = browser.texts(".readings tbody tr:nth-child(2) td")
    assert (name, value) == ("load", "nan: the value is NaN")
    assert query == f"{promql}\nFrom the source source.far. Open in Prometheus"
    since = re.fullmatch(r"faulty\s+since (\S+), for \w+", verdict)[1]
    times = [datetime.fromisoformat(each) for each in (healthy["time"], since, opened["time"])]
    assert times == sorted(times)
    link = urlsplit(browser.of_each(".readings a", "each.href")[1])
    assert link._replace(query="").geturl() == f"{scripted.url}/thanos/graph"
    assert parse_qs(link.query)["g0.expr"] == [promql]
    assert browser.texts(".steps td")[:1] == ["recommendation"]
    browser.plot()
    assert "hush" not in browser.page_source


def test_notices_are_at_the_top_and_in_status(browser, daemon, prometheus, link_to):
    def status():
        return trimtab("status", "--url", address(daemon))

    (link := link_to(prometheus.port)).make("cut")
    settings = header(f"http://127.0.0.1:{link.port}") + target("web", "4", "400")
    daemon.start(settings)
    browser.get(address(daemon))
    down = "Every query to the source `prometheus` failed in the last cycle (unreachable: "
    browser.wait_for_text("h1 + #notices .warning", down)
    assert f"Warning: {down}" in status().stderr

    link.make("sound")
    daemon.wait_for_target("default/web", desired=4, breaker="closed")
    daemon.configure('prometheus.headers = "X-Key: hush"\n' + settings)
    browser.wait_for_text(".notice", f"{daemon.config}:2:")
    (notice,) = [each for each in browser.texts(".notice") if str(daemon.config) in each]
    assert notice.startswith("The configuration was refused") and "`headers` must be" in notice
    assert "hush" not in notice
    printed = status()
    assert (printed.returncode, len(printed.stdout.splitlines())) == (0, 2)
    assert f"Warning: {notice}" in printed.stderr.splitlines()
    assert {"kind": "reload_failed", "message": notice} in daemon.get("/api/v1/notices").json()["notices"]

    daemon.configure(settings)
    wait_for("no notice", lambda: browser.texts(".notice") == [])


def start_mixed_fleet(daemon, scripted):
    """Six targets: one has bad data, one is at its maximum, one is a shadow and one is cut by its budget."""
    loads = {("shop", "fine"): 200, ("shop", "with-a-long-name" * 4): "NaN", ("jobs", "full"): 9000}
    labels = [{"namespace": namespace, "deployment": name} for namespace, name in loads]
    scripted.replies = {
        "replicas": vector(*((each, 20 if each["namespace"] == "jobs" else 2) for each in labels)),
        "load": vector(*zip(labels, loads.values())),
        "max(replicas)": vector(1),
        "sum(load)": vector(900),
    }
    named = target("api") + target("beside", more="shadow = true") + target("cut", more='budget = "gpus"')
    daemon.start(header(scripted.url) + fleet() + named + '[[budget]]\nname = "gpus"\nmax = 4')
    daemon.wait_for_target("shop/fine", breaker="closed")
    daemon.wait_for_target("shop/" + "with-a-long-name" * 4, breaker="open")


def test_the_list_is_filtered_by_keyboard_behind_a_path_prefix(browser, daemon, scripted):
    class Prefix(web.Handler):
        def do_GET(self):
            assert self.path.startswith("/tools/trimtab/")
            reply = daemon.get(self.path.removeprefix("/tools/trimtab"))
            self.reply(reply.text, reply.content_type, reply.status)

    start_mixed_fleet(daemon, scripted)
    proxy = web.Server(Prefix)
    try:
        browser.get(f"http://127.0.0.1:{proxy.port}/tools/trimtab/")
        browser.tab_to("[name=namespace]")
        browser.press("s")
        browser.wait_for_text("p", "2 of 6 targets, 1 unhealthy")
        browser.press(Keys.TAB, "b")
        browser.wait_for_text("p", "1 of 6 targets")
        assert browser.current_url.endswith("/tools/trimtab/?namespace=shop&state=bad_data")

        browser.tab_to(".decisions a")
        scripted.replies["load"] = vector()
        browser.wait_for_text(".decisions td", "empty")
        browser.press(Keys.ENTER)
        browser.wait_for_text(".lead", "the breaker is open")
        browser.plot()
        browser.tab_to(".plot")
        browser.press(Keys.END)
        browser.wait_for_text("figcaption", "the breaker is open")
        assert browser.errors() == []
    finally:
        browser.get("about:blank")
        proxy.stop()


def test_shadows_and_budgets_show_where_they_apply(browser, daemon, scripted):
    start_mixed_fleet(daemon, scripted)
    daemon.wait_for_target("default/cut", reason="budget")
    for state, names in [("shadow", ["default/beside"]), ("at_maximum", ["jobs/full"])]:
        browser.get(address(daemon, f"?state={state}"))
        wait_for(f"only {names}", lambda names=names: browser.texts(NAMES) == names)
    for name, shadows, budgets in [("beside", 1, 0), ("cut", 0, 1), ("api", 0, 0)]:
        browser.get(address(daemon, f"?namespace=default&name={name}"))
        assert (len(browser.texts("table.shadow")), len(browser.texts("table.budget"))) == (shadows, budgets)
        assert browser.texts(".overrides .state") == ["shadow"] * shadows
    browser.get(address(daemon, "?state=cut_by_budget"))
    browser.wait_for_text(NAMES, "default/cut")
    browser.follow("default/cut")
    browser.wait_for_text(".budget tr", "gpus\t4\t1\t0\t5")


def test_each_page_is_readable_on_a_phone_and_in_the_dark(browser, daemon, scripted, tmp_path):
    start_mixed_fleet(daemon, scripted)
    daemon.configure("broken")
    daemon.wait_for_log("was refused")
    open_report(browser, tmp_path, SURGES)
    pages = [browser.current_url, address(daemon, "?namespace=shop&name=" + "with-a-long-name" * 4)]
    pages += [address(daemon, "?namespace=default&name=beside"), address(daemon)]
    for width, scheme in [(1280, "light"), (500, "light"), (375, "dark")]:
        browser.emulate(width, scheme)
        for page in pages:
            browser.get(page)
            if page != pages[-1]:
                browser.plot()
            contrast, text = browser.lowest_contrast()
            assert contrast >= 4.5, (page, scheme, text)
            assert browser.overflow() == 0, (page, width)
            (background,) = browser.of_each("body", "getComputedStyle(each).backgroundColor")
            assert (max(map(int, re.findall(r"\d+", background))) < 64) == (scheme == "dark")
        rows = browser.of_each(".decisions tbody tr", "each.getBoundingClientRect()")
        reasons = browser.of_each(".decisions td:last-child", "each.getBoundingClientRect()")
        assert len(rows) == 6 and max(row["height"] for row in rows) < 200
        assert all(reason["right"] <= width and reason["width"] > 300 for reason in reasons)


def test_the_report_marks_unserved_demand_and_zooms_to_the_worst_episode(browser, tmp_path):
    open_report(browser, tmp_path, SURGES)
    assert 4 < float(browser.texts(".figures td:nth-child(3)")[0].rstrip("%")) < 9
    assert browser.colour_at(1530) == browser.colour_at(3330) == UNSERVED_RED != browser.colour_at(2400)
    assert browser.texts(".episodes tbody tr") == [
        "1970-01-01T00:55:00Z\t1m\t73.33%\t57.89%",
        "1970-01-01T00:25:00Z\t1m\t66.67%\t42.11%",
    ]
    browser.find_element("css selector", ".episodes button").click()
    assert browser.chart("chart.range") == [3_000_000, 3_660_000]
    browser.wait_for_text("figcaption", "load is 1500")
    browser.press(Keys.TAB, Keys.ENTER)
    assert browser.chart("chart.range") == [1_200_000, 1_860_000]

    browser.find_element("css selector", ".zoom-out").click()
    assert not browser.chart("chart.zoomed")
    browser.press("+")
    assert browser.chart("chart.range") == [750_000, 3_000_000]
    browser.emulate(20)
    wait_for("a plot without room", lambda: browser.chart("chart.graph.getArea().w") < 0)
    browser.emulate(scheme="dark")
    wait_for("the dark colours", lambda: browser.colour_at(1530) == [0xFF, 0x6B, 0x78, 0xFF])
    assert browser.errors() == []
