"""A scripted client of the Debug Adapter Protocol, for tests. It talks over the adapter's pipes."""

import json
import queue
import subprocess
import threading

PATIENCE = 300  # Seconds, for each answer.
# What VS Code says of itself. gdb answers otherwise to a client that lacks these.
VS_CODE = dict.fromkeys(
    ("supportsVariableType", "supportsVariablePaging", "supportsMemoryReferences"), True
)


class Refused(Exception):
    """The adapter has answered a request with a failure."""


class Client:
    def __init__(self, words, **options):
        self.process = subprocess.Popen(
            words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options
        )
        self.output = ""  # The text of all "output" events so far.
        self._count = 0
        self._incoming = queue.Queue()
        self._unclaimed = []
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        try:
            if failure:
                print(self.output)
            elif self.process.poll() is None:
                self.send("disconnect")
                self.process.wait(PATIENCE)
        finally:
            self.process.terminate()
            self.process.wait()

    def _read(self):
        stream = self.process.stdout
        while header := stream.readline():
            if header.startswith(b"Content-Length:"):
                stream.readline()
                self._incoming.put(json.loads(stream.read(int(header.split()[1]))))
            else:
                self._incoming.put({"type": "stray", "text": header})
        self._incoming.put({"type": "stray", "text": "the end of its output"})

    def _claim(self, **wanted):
        while True:
            for at, message in enumerate(self._unclaimed):
                if wanted.items() <= message.items():
                    return self._unclaimed.pop(at)
            message = self._incoming.get(timeout=PATIENCE)
            if message["type"] == "stray":
                raise RuntimeError(f"awaited {wanted}, got {message['text']}:\n{self.output}")
            if message.get("event") == "output":
                self.output += message["body"]["output"]
            self._unclaimed.append(message)

    def send(self, command, **arguments):
        """Returns the request's number."""
        self._count += 1
        request = {"seq": self._count, "type": "request", "command": command}
        body = json.dumps({**request, "arguments": arguments}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()
        return self._count

    def response(self, number):
        message = self._claim(type="response", request_seq=number)
        if not message["success"]:
            raise Refused(message.get("message", ""))
        return message.get("body", {})

    def request(self, command, **arguments):
        return self.response(self.send(command, **arguments))

    def event(self, name):
        """The body of the earliest such event that has not been asked for yet."""
        return self._claim(type="event", event=name).get("body", {})
