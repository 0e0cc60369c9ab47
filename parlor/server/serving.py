"""Readies the database and runs the web server of a single shop."""

import gc
from argparse import ArgumentParser
from contextlib import ExitStack
from ipaddress import ip_address
from socket import socket
from ssl import SSLContext
from typing import TextIO

from django.conf import settings
from django.core.management.base import CommandError, OutputWrapper
from django.db import connection
from django.utils.translation import gettext as _

from parlor.backups.preparing import prepare_database
from parlor.config.data_folder import marked_as_served
from parlor.jobs.threads import start_job_threads
from parlor.network.site import Site, serving_site
from parlor.network.watching import Watcher
from parlor.server.greeting import greeting
from parlor.server.ports import Listener, listen
from parlor.server.running import run
from parlor.web.addresses import is_behind_proxy
from parlor.web.outside_port import default_outside_port, serving_outside
from parlor.web.setup_link import recovery_path, setup_path
from tables.models import House

EVERY_ADDRESS = "0.0.0.0"
LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8000
DEFAULT_HTTPS_PORT = 8443


def add_address_arguments(parser: ArgumentParser, host: str = EVERY_ADDRESS) -> None:
    parser.add_argument("--host", default=host, help="address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=DEFAULT_PORT, help="default: %(default)s")
    parser.add_argument(
        "--https-port",
        type=int,
        default=DEFAULT_HTTPS_PORT,
        help="where other devices connect (default: %(default)s)",
    )
    parser.add_argument(
        "--outside-port", type=int, help="where a tunnel or proxy connects (default: --port plus 10000)"
    )


def serve(
    host: str,
    port: int,
    out: TextIO | OutputWrapper,
    *,
    https_port: int = DEFAULT_HTTPS_PORT,
    outside_port: int | None = None,
) -> None:
    """Prepare the database, then serve until Ctrl-C or SIGTERM."""
    with ExitStack() as stack:
        # The ports come first: if Parlor is already running, its database must not be migrated under it.
        plain = stack.enter_context(listen(host, port, "--port"))
        site = Site(plain.getsockname()[0], plain.port)
        listeners: dict[socket, SSLContext | None] = {plain: None}
        secure = None
        if not is_behind_proxy():
            stack.enter_context(serving_site(site))
            if not ip_address(site.host).is_loopback:
                secure = stack.enter_context(listen(site.host, https_port, "--https-port"))
                site.https_port = secure.port
            if outside := _listen_for_outside(outside_port, port, out):
                listeners[stack.enter_context(outside)] = None
                stack.enter_context(serving_outside(outside.port))
        stack.enter_context(marked_as_served(settings.DATA_DIR))
        prepare_database()
        if secure:
            watcher = Watcher(site)
            listeners[secure] = watcher.certificate.context
            stack.enter_context(watcher.watching())
        setup = setup_path()
        lines = greeting(site, setup, None if setup else _recovery_path())
        connection.close()
        _spare_loaded_code_from_collection()

        def begin() -> None:
            if not settings.REDIS_URL:
                start_job_threads()
            out.write("\n".join(lines) + "\n")
            out.flush()

        run(listeners, begin)
    out.write(_("Parlor has stopped.") + "\n")


def _spare_loaded_code_from_collection() -> None:
    """A full garbage collection stops every request, and would spend nearly all its time on loaded code."""
    gc.collect()
    gc.freeze()
    # Python spaces its full collections by the size of the last one, which is now small.
    gc.collect()


def _recovery_path() -> str | None:
    if is_behind_proxy() or House.objects.filter(is_sample=True, practice=None).exists():
        return None
    try:
        return recovery_path()
    except OSError:
        # The link is a file, and a full disk must not stop the start.
        return None


def _listen_for_outside(chosen: int | None, port: int, out: TextIO | OutputWrapper) -> Listener | None:
    """Most shops never use this port, so only one that was asked for by number stops the start."""
    try:
        return listen(LOOPBACK, default_outside_port(port) if chosen is None else chosen, "--outside-port")
    except CommandError as error:
        if chosen is not None:
            raise
        out.write(_("The public address is closed. %(cause)s") % {"cause": error} + "\n")
        return None
