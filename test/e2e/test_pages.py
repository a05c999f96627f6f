"""The daemon's page and the replay's report, in Chromium."""

import json

from rig.process import wait_for
from settings import fleet, header, load_rows, member, replay, target

MARKUP = "<img src=x onerror=alert(1)>&amp;\"'<!--<script>"
NAMES = ".decisions td:first-child"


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
    address = f"http://127.0.0.1:{daemon.port}/"
    browser.get(address)
    browser.wait_for_text(NAMES, f"shop/{MARKUP}")
    browser.follow(f"shop/{MARKUP}")
    browser.wait_for_text("pre", "load is 200, at 100 per replica")
    assert f"team={MARKUP}" in browser.texts("p")

    exporter["load" + labels] = 600
    browser.wait_for_text(".decisions td", "up from 2 to 6")
    exporter["load" + labels] = "NaN"
    browser.wait_for_text(".decisions td", "the breaker is open")
    assert browser.fetched() and all(url.startswith(address) for url in browser.fetched())
    assert (browser.texts("img"), browser.errors()) == ([], [])

    daemon.process.child.terminate()
    browser.wait_for_text(".notice", "Trimtab does not answer")
    browser.plot()
    browser.pointer_at(browser.chart("chart.data.to") / 1000 - 0.2).perform()
    browser.wait_for_text("figcaption", "nan")
    assert browser.texts(".legend output") == ["6", "2", "6"]


def test_markup_in_an_address_stays_text(browser, daemon, prometheus):
    daemon.start(header(prometheus.url) + target("web"))
    browser.get(f"http://127.0.0.1:{daemon.port}/?namespace=a&name=<img src=x>")
    assert browser.texts(".notice") == ["There is no target a/<img src=x>."]
    browser.get(f'http://127.0.0.1:{daemon.port}/?search="><img src=x>')
    assert browser.find_element("name", "search").get_attribute("value") == '"><img src=x>'
    assert browser.texts("img") == []
