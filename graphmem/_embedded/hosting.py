"""Lets this user's other processes reach a store that this one holds, through a socket in a folder of their own."""

import json
import os
import shutil
import socket
import tempfile
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from google.protobuf.message_factory import GetMessageClass

from graphmem._service.service import Service
from graphmem._wire.methods import METHODS
from graphmem.errors import FailedPreconditionError, GraphmemError


class Host:
    """A request is a line with the guest's password and the request's type, and then the message. So is an answer."""

    def __init__(self, service: Service, password: str) -> None:
        """`password` stands for the settings, so that no guest is served with less protection than it asked for."""
        self._service, self._password, self._pid = service, password, os.getpid()
        self._listener = socket.socket(socket.AF_UNIX)
        runtime = os.environ.get("XDG_RUNTIME_DIR", "")  # which nothing cleans while the user is logged in
        own = tempfile.mkdtemp(prefix="graphmem-", dir=runtime if os.access(runtime, os.W_OK) else None)
        self.address = str(Path(own, "socket"))  # only its owner may enter that folder
        try:
            self._listener.bind(self.address)
            self._listener.listen(128)
        except OSError:
            self.close()
            raise
        threading.Thread(target=self._accept, name="graphmem host", daemon=True).start()

    def close(self) -> None:
        shutil.rmtree(Path(self.address).parent, ignore_errors=True)
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self) -> None:
        with suppress(OSError, RuntimeError):  # it was closed, or the interpreter is stopping
            while True:
                guest = Connection(self._listener.accept()[0].detach())
                threading.Thread(target=self._serve, args=(guest,), name="graphmem guest", daemon=True).start()

    def _serve(self, guest: Connection) -> None:
        with guest, suppress(OSError, EOFError):
            while True:
                head, _, body = guest.recv_bytes().partition(b"\n")
                try:
                    answer = b"\n" + self._answer(guest, body, *json.loads(head))
                except GraphmemError as error:
                    answer = json.dumps([error._status, str(error), error.reason]).encode() + b"\n"
                guest.send_bytes(answer)
                if b'"CLOSED"]' in answer.partition(b"\n")[0]:
                    return

    def _answer(self, guest: Connection, body: bytes, password: str, name: str) -> bytes:
        if password != self._password:
            raise FailedPreconditionError(
                f"Process {self._pid} has this store open with other settings, or another version of graphmem. "
                "Use the same in both, or close it there.",
                "SETTINGS_DIFFER",
            )
        if not name:  # a greeting
            return b""
        request = GetMessageClass(METHODS[name].input_type).FromString(body)
        # A guest sends nothing while it waits, so anything to read means that it has gone.
        return self._service.handle(request, is_wanted=lambda: not guest.poll()).SerializeToString()
