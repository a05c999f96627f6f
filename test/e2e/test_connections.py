"""Queries on connections that stay open, and large replies, which are read as they arrive."""

from scripted import vector
from settings import fleet, header, scripted_fleet, target

SIZE = 1000


def test_a_connection_that_is_closed_under_a_query_costs_no_reading(daemon, scripted):
    first, later = {}, []

    def once_on_each_connection(handler):
        headers = {name: value for name, value in handler.headers.items() if name != "Content-Length"}
        if handler.client_address in first:
            later.append(headers)
            handler.close_connection = True
        else:
            first[handler.client_address] = headers
            handler.reply(vector(4), "application/json")

    scripted.replies = {"four": once_on_each_connection}
    settings = header(scripted.url, "1s", 'prometheus.headers.X-Key = "a"') + target("web", "four", "four")
    daemon.start(settings)
    daemon.process.wait_for("three closed connections", lambda: len(later) >= 3)
    assert not [series for series in daemon.metrics() if series.startswith("trimtab_signal_faults_total")]
    assert daemon.target("default/web")["current"] == 4
    assert later[0] == next(iter(first.values())) and later[0]["X-Key"] == "a"


def test_what_a_server_says_after_a_reply_is_not_taken_for_the_next(daemon, scripted):
    def with_an_afterword(handler):
        handler.reply(vector(4), "application/json")
        handler.reply(vector(9), "application/json")

    scripted.replies = {"four": with_an_afterword}
    daemon.start(header(scripted.url, "1s") + target("web", "four", "four"))
    daemon.wait_cycles(4)
    assert daemon.target("default/web")["current"] == 4
    assert "-> 9" not in daemon.process.log()


def test_a_large_reply_that_breaks_off_leaves_nothing_in_that_of_the_next_url(daemon, scripted):
    def broken_off_at_the_first_url(handler):
        if handler.path.startswith("/second"):
            handler.reply(scripted_fleet(SIZE, 500), "application/json")
            return
        body = scripted_fleet(SIZE, 900).encode()
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body[:-100]))
        handler.close_connection = True

    scripted.replies = {"replicas": scripted_fleet(SIZE, 2), "load": broken_off_at_the_first_url}
    urls = f'interval = "1s"\nprometheus.url = ["{scripted.url}/first", "{scripted.url}/second"]\n'
    daemon.start(urls + fleet())
    daemon.wait_cycles(3)
    daemon.wait_for_target("shop/w0", breaker="closed")
    assert [each["desired"] for each in daemon.targets().values()] == [5] * SIZE


def test_a_large_partial_reply_is_a_lower_bound_for_all_its_targets(daemon, scripted):
    partial = scripted_fleet(SIZE, 500).removesuffix("}") + ',"warnings":["a store is down"]}'
    scripted.replies = {"replicas": scripted_fleet(SIZE, 2), "load": partial}
    daemon.start(header(scripted.url, "1s") + fleet())
    daemon.wait_for_target("shop/w0", desired=5, breaker="open")
    assert [each["desired"] for each in daemon.targets().values()] == [5] * SIZE
