"""A PostgreSQL cluster of its own on loopback, for tests and benchmarks."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psycopg

_UNPRIVILEGED = 65534  # nobody: PostgreSQL refuses to run as root
# `subprocess.run(user=...)` would fork, which can crash a process whose gRPC threads are busy.
_AS_UNPRIVILEGED = (
    f"import os, sys; os.setgroups([]); os.setgid({_UNPRIVILEGED}); os.setuid({_UNPRIVILEGED}); "
    "os.execv(sys.argv[1], sys.argv[1:])"
)


class Cluster:
    """Its users need passwords, and the one in its URLs owns its database and has no other right."""

    def __init__(self, programs, *, durable=False):
        self._programs = Path(programs)
        self._launcher = [sys.executable, "-S", "-c", _AS_UNPRIVILEGED] if os.geteuid() == 0 else []
        self._home = Path(tempfile.mkdtemp(prefix="graphmem-postgres-"))
        self.data = self._home / "data"
        self.password = secrets.token_hex(12)
        (self._home / "password").write_text(self.password)
        if self._launcher:
            for path in (self._home, self._home / "password"):
                os.chown(path, _UNPRIVILEGED, _UNPRIVILEGED)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.run("initdb", self.data, "-Uadmin", "--pwfile=password", "-Ascram-sha-256", "-EUTF8", "--no-locale", "-N")
        with (self.data / "postgresql.conf").open("a") as settings:
            settings.write(f"listen_addresses = '127.0.0.1'\nport = {self.port}\nunix_socket_directories = ''\n")
            settings.write("" if durable else "fsync = off\n")
        self.start()
        self.execute(f"CREATE ROLE memory LOGIN PASSWORD '{self.password}'")

    def run(self, program, *arguments):
        command = [*self._launcher, self._programs / program, *arguments]
        ran = subprocess.run(command, cwd=self._home, capture_output=True, text=True)
        if ran.returncode:
            raise RuntimeError(f"{program} failed: {ran.stderr}")

    def start(self):
        self.run("pg_ctl", "start", "--wait", "-D", self.data, "--log=log")

    def stop(self, mode="fast"):
        """The mode "immediate" is a crash."""
        self.run("pg_ctl", "stop", "--wait", "-D", self.data, f"--mode={mode}")

    def url(self, database, user="memory"):
        return f"postgresql://{user}:{self.password}@127.0.0.1:{self.port}/{database}"

    def execute(self, statement, url=None):
        """Run a statement as the superuser, in the database of `url`."""
        database = url.rpartition("/")[2] if url else "postgres"
        with psycopg.connect(self.url(database, "admin"), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def new_database(self, options=""):
        name = f"store_{secrets.token_hex(6)}"
        self.execute(f"CREATE DATABASE {name} OWNER memory {options}")
        return self.url(name)

    def close(self):
        if (self.data / "postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self._home)
