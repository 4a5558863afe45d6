"""Messages between the grader and a session: a kind, a length, and that many bytes."""

import struct
from dataclasses import dataclass
from typing import IO

REQUEST = b"q"  # JSON: a method of the session and its arguments, or the reply
STATEMENT = b"s"  # the number of the statement that is about to run
RELAY = b"r"  # between a check and an answer; the grader passes it on unread
GONE = b"g"  # to the check: the answer's process was stopped

MAX_MESSAGE = 128 * 2**20
HEAD = struct.Struct("!cI")


@dataclass
class Wire:
    """One end of a connection. Raises EOFError once the other end is closed, or stops making sense."""

    reader: IO[bytes]
    writer: IO[bytes]

    def send(self, kind: bytes, content: bytes = b"") -> None:
        try:
            self.writer.write(HEAD.pack(kind, len(content)) + content)
            self.writer.flush()
        except OSError:
            raise EOFError from None

    def receive(self) -> tuple[bytes, bytes]:
        kind, size = HEAD.unpack(self._read(HEAD.size))
        return kind, self._read(size)

    def _read(self, size: int) -> bytes:
        content = self.reader.read(size) if size <= MAX_MESSAGE else b""
        if len(content) != size:
            raise EOFError
        return content
