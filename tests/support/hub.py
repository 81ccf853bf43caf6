"""A model hub on loopback, which redirects to its storage as the real one does."""

import hashlib

from tests.support.server import LoopbackServer


class LoopbackHub(LoopbackServer):
    def __init__(self):
        super().__init__()
        self.files = {}
        self.hashes = {}
        self.cut_at = None
        self.most_at_once = None
        self.honours_ranges = True

    def publish(self, name, data):
        self.files[name] = data
        self.hashes[name] = hashlib.sha256(data).hexdigest()

    @property
    def ranges(self):
        return [r.headers["Range"] for r in self.requests if r.command == "GET" and r.path.startswith("/storage/")]

    def respond(self, request):
        name = request.path.rpartition("/")[2]
        if name not in self.files:
            return request.reply(403)
        data = self.files[name]
        if not request.path.startswith("/storage/"):
            link = {
                "Location": f"/storage/{name}",
                "X-Linked-Etag": f'"{self.hashes[name]}"',
                "X-Linked-Size": len(data),
            }
            return request.reply(302, headers=link)
        start = int(request.headers.get("Range", "bytes=0-")[6:-1]) if self.honours_ranges else 0
        headers = {"Content-Length": len(data) - start, "ETag": '"' + "0" * 64 + '"'}
        return request.reply(206 if start else 200, data[start : self.cut_at][: self.most_at_once], headers)
