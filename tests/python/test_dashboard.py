"""The dashboard in a real browser, its access rules, and the metrics."""

import contextlib
import http.client
import re
import shutil
import socket
import ssl
import urllib.parse

import pytest
from prometheus_client.parser import text_string_to_metric_families
from selenium import webdriver

from edgewise._secrets import Secrets
from support import BUILD, HARBOUR, endless, until

MARKUP = "<img src=x onerror=alert(1)>"
COLOURED_PIXELS = """
const canvas = document.getElementById("stream");
const pen = new OffscreenCanvas(1, 1).getContext("2d");
pen.fillStyle = getComputedStyle(canvas).getPropertyValue(arguments[0]);
pen.fillRect(0, 0, 1, 1);
const pixels = (of, ...size) => new Uint32Array(of.getImageData(0, 0, ...size).data.buffer);
const [colour] = pixels(pen, 1, 1);
const all = pixels(canvas.getContext("2d"), canvas.width, canvas.height);
return all.filter((pixel) => pixel === colour).length;
"""


class Page(webdriver.Chrome):
    def text_of(self, id):
        return self.execute_script("return document.getElementById(arguments[0]).innerText", id)

    def shows(self, id, pattern):
        return until(lambda: re.search(pattern, self.text_of(id)))

    def count(self, selector):
        return len(self.find_elements("css selector", selector))

    def keep_picture(self, name):
        (BUILD / "screenshots").mkdir(exist_ok=True)
        self.save_screenshot(BUILD / "screenshots" / f"{name}.png")


@pytest.fixture
def page():
    options = webdriver.ChromeOptions()
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    for flag in (
        "--headless",
        "--no-sandbox",
        "--no-proxy-server",
        "--disable-background-networking",
        "--disable-dev-shm-usage",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--window-size=1360,1000",
    ):
        options.add_argument(flag)
    with Page(options, webdriver.ChromeService(shutil.which("chromedriver"))) as opened:
        yield opened


def fetch(link, path, headers=None, method="GET", tls=None):
    url = urllib.parse.urlsplit(link)
    connection = (
        http.client.HTTPSConnection(url.netloc, context=tls)
        if tls
        else http.client.HTTPConnection(url.netloc)
    )
    connection.request(method, path, headers=headers or {})
    with connection.getresponse() as response:
        return response.status, response.read().decode()


def bearer(link):
    return {"Authorization": f"Bearer {link.partition('#token=')[2]}"}


def metrics(link):
    families = text_string_to_metric_families(fetch(link, "/metrics", bearer(link))[1])
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def test_it_follows_a_job_through_the_death_of_the_root(processes, page):
    coordinator = processes.coordinator()
    workers = {name: processes.worker(name) for name in ("ash", "birch", "cedar")}
    client = processes.client()
    client.wait_for_workers(3)
    page.get(client.dashboard_link)
    page.shows("workers", r"0 root\s+ash\s+\S+\s+cpu[\s\d]*MiB of[\s\S]*2\s+cedar")

    table = endless(client)
    job = table.submit()
    page.shows("graphs", r"160,000\s+319,200")
    page.shows("jobs", rf"{job.id}\s+edge-betweenness.*running\s+\d+% · .* left")
    until(lambda: page.execute_script(COLOURED_PIXELS, "--compute") > 0)
    assert page.execute_script(COLOURED_PIXELS, "--bad") == 0
    page.keep_picture("running")

    workers["ash"].kill()
    page.shows("workers", r"0 root\s+birch[\s\S]*lost\s+ash")
    assert page.execute_script(COLOURED_PIXELS, "--bad") > 0
    page.keep_picture("lost")
    assert metrics(client.dashboard_link)["edgewise_workers_lost_total",] == 1

    job.cancel()
    client.graph(HARBOUR, "harbour", weighted=True).edge_betweenness().compute()
    page.shows("result", r"16 rows[\s\S]*Market\s+North Bridge\s+34")
    bars = page.find_elements("css selector", ".histogram span")
    assert sum(int(bar.get_attribute("title").split()[-2]) for bar in bars) == 16
    page.keep_picture("done")
    # The page itself is asked for without the token, which stays in the browser.
    assert [entry["message"][-18:] for entry in page.get_log("browser")] == ["401 (Unauthorized)"]

    coordinator.kill()
    page.shows("trouble", "No answer")


def test_what_users_wrote_stays_text(processes, page):
    processes.coordinator()
    processes.worker('w"\\' + MARKUP, f"--host={MARKUP}")
    client = processes.client()
    client.graph([(MARKUP, "b")], MARKUP).edge_betweenness().compute()
    page.get(client.dashboard_link)
    for part in ("workers", "graphs", "jobs", "result"):
        page.shows(part, re.escape(MARKUP))
    assert page.count("main img") == 0
    assert metrics(client.dashboard_link)["edgewise_worker_threads", 'w"\\' + MARKUP] == 1


def test_the_link_of_a_local_cluster_opens_it_and_nothing_else_does(client, page):
    link = client.dashboard_link
    bare, _, token = link.partition("#token=")
    for path in ("/", "/metrics", "/feed/cluster", "/feed/result?job=1"):
        assert fetch(link, path)[0] == 401
        assert fetch(link, path, {"Authorization": f"Bearer {token}x"})[0] == 401

    page.get(link)
    page.shows("workers", "local-1")
    assert page.current_url == bare

    page.switch_to.new_window()
    page.get(bare)
    field = page.find_element("id", "token")
    until(field.is_displayed)
    field.send_keys("wrong\n")
    page.shows("trouble", "not the token")
    field.send_keys(token + "\n")
    page.shows("workers", "local-1")


def test_it_needs_the_certificates_that_the_api_needs(processes):
    with Secrets.make("127.0.0.1").as_files("tls_ca", "tls_cert", "tls_key") as files:
        ca, certificate, key = files.values()
        processes.coordinator("--tls-cert", certificate, "--tls-key", key, "--tls-client-ca", ca)
        link = processes.client(**files).dashboard_link
        tls = ssl.create_default_context(cafile=ca)
        for attempt in (None, tls):
            with pytest.raises((OSError, http.client.HTTPException)):
                fetch(link, "/metrics", tls=attempt)
        tls.load_cert_chain(certificate, key)
        assert fetch(link, "/metrics", tls=tls)[0] == 200


def test_it_refuses_changes_other_sites_and_nonsense(processes):
    processes.coordinator("--insecure")
    client = processes.client()
    link, job = client.dashboard_link, client.graph([(1, 2)]).betweenness().submit()
    assert fetch(link, "/feed/cluster", method="DELETE")[0] == 405
    assert fetch(link, "/feed/cluster", {"Host": "elsewhere.invalid"})[0] == 403
    assert fetch(link, "/../CMakeLists.txt")[0] == 404
    assert fetch(link, "/feed/result?job=none")[0] == 404
    assert fetch(link, f"/feed/result?job={job.id}") == (400, f"job {job.id} has not ended\n")
    assert fetch(link, "/feed/cluster?spans=-1")[0] == 400
    whole = fetch(link, "/style.css")
    for span in ("999999-", "0-999999", "-999999", "0-1,999999-9999999"):
        assert fetch(link, "/style.css", {"Range": f"bytes={span}"}) == whole


def test_by_default_it_is_for_the_link_that_its_owner_gets(processes):
    processes.coordinator()
    link = processes.client().dashboard_link
    for path in ("/", "/metrics", "/feed/cluster"):
        assert (fetch(link, path)[0], fetch(link, path, bearer(link))[0]) == (401, 200)


def test_neither_long_headers_nor_slow_callers_hold_it_up(processes):
    processes.coordinator()
    link = processes.client().dashboard_link
    place = ("127.0.0.1", urllib.parse.urlsplit(link).port)
    assert fetch(link, "/metrics", bearer(link) | {"Cookie": "x" * 30_000})[0] == 200
    assert fetch(link, "/metrics", {"Cookie": "x" * 33_000})[0] == 431
    for start in (b"GET /", b"GET / HTTP/1.1\r\n"):
        with socket.create_connection(place) as endless_headers, pytest.raises(ConnectionError):
            endless_headers.sendall(start + b"a:b" * 20_000_000)

    with contextlib.ExitStack() as stack:
        slow = [stack.enter_context(socket.create_connection(place)) for _ in range(300)]
        for caller in slow[-8:]:
            caller.sendall(b"GET /metrics HTTP/1.1\r\n")
        assert metrics(link)["edgewise_workers",] == 0
        assert slow[0].recv(1) == b""
        # The others were still open, so nothing had waited for them to time out.
        slow[-1].sendall(b"\r\n")
        assert slow[-1].recv(12) == b"HTTP/1.1 401"


def test_metrics_count_jobs_and_work(processes):
    processes.coordinator()
    client = processes.client()
    job = client.graph(HARBOUR, "harbour").betweenness().submit()
    before = metrics(client.dashboard_link)
    assert (before["edgewise_jobs", "queued"], before["edgewise_ready",]) == (1, 0)
    processes.worker("ash")
    job.result()
    after = metrics(client.dashboard_link)
    assert (after["edgewise_jobs", "done"], after["edgewise_ready",]) == (1, 1)
    assert after["edgewise_worker_busy_seconds_total", "ash"] > 0


def test_it_can_be_turned_off(processes):
    processes.coordinator("--no-dashboard")
    assert processes.client().dashboard_link is None
