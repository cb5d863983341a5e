"""A stand-in for arXiv's query API on a loopback port."""

import re
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from urllib.parse import parse_qsl, urlsplit

START = datetime(2024, 5, 1)


def entry(number):
    """Paper 0 is the oldest, and one follows every day."""
    return f"""<entry><id>http://arxiv.org/abs/2405.{number:05}v2</id><title>Drone
      swarms, part {number}</title><summary> Flight {number} &amp; landing. </summary>
    <published>{START + timedelta(days=number):%Y-%m-%dT%H:%M:%SZ}</published>
    <author><name>Zoë Roe</name></author><author><name>Li Wei</name></author>
    <category term="cs.RO"/><category term="cs.LG"/></entry>"""


def feed(entries=(), total=0):
    return f"""<?xml version='1.0' encoding='UTF-8'?>
    <feed xmlns="http://www.w3.org/2005/Atom" xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">
    <id>https://arxiv.org/api/x</id><opensearch:totalResults>{total}</opensearch:totalResults>
    {"".join(entries)}</feed>"""


ERROR = feed(["<entry><id>https://arxiv.org/api/errors#bad</id><summary>bad query</summary></entry>"], 1)
SILENCE = 0, "", {}


class Arxiv(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/api/query"
        self.papers, self.last_result = 25, 30_000
        self.asked = []
        self.faults = {}
        """(status, body, headers) to send instead of the answer, by the number of the request."""
        self.ended = Event()
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def shutdown(self):
        self.ended.set()
        super().shutdown()

    def answer(self, asked):
        self.asked.append(asked)
        if fault := self.faults.get(len(self.asked) - 1):
            return fault
        found = range(self.papers)[::-1]
        if "id_list" in asked:
            found = [number for number in found if f"2405.{number:05}" in asked["id_list"].split(",")]
        elif window := re.search(r"submittedDate:\[(\d{12}) TO (\d{12})]", asked["search_query"]):
            found = [n for n in found if window[1] <= f"{START + timedelta(days=n):%Y%m%d%H%M}" <= window[2]]
        start = int(asked.get("start", 0))
        end = start + int(asked["max_results"])
        if end > self.last_result:
            return 400, ERROR, {}
        return 200, feed(map(entry, found[start:end]), len(found)), {}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, body, headers = self.server.answer(dict(parse_qsl(urlsplit(self.path).query)))
        if not status:
            self.server.ended.wait()
            return
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass
