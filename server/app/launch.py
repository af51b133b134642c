"""Where the app starts. With arguments it is the `greffier` command, and with none it is `greffier app`."""

import ctypes
import os
import ssl
import subprocess
import sys
from collections.abc import MutableMapping

import certifi

from greffier_server.cli import main


def _keep_libraries_to_itself() -> None:
    """PyInstaller's library path would reach the programs that Greffier starts, and can crash a browser."""
    if sys.platform == "win32":  # Children inherit the folder that is set, and not one that is added.
        os.add_dll_directory(vars(sys)["_MEIPASS"])
        ctypes.windll.kernel32.SetDllDirectoryW(None)
    elif sys.platform == "linux":  # This process has already read the variable.
        os.environ.pop("LD_LIBRARY_PATH", None)
        if (original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None)) is not None:
            os.environ["LD_LIBRARY_PATH"] = original
    # When the app starts itself, as an audit does, that process must then find its libraries anew.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"


def provide_certificates(environment: MutableMapping[str, str]) -> None:
    """OpenSSL looks for them where the machine that built it had them."""
    found = ssl.get_default_verify_paths()
    if not (found.cafile or (found.capath and os.listdir(found.capath))):  # noqa: PTH208
        environment.setdefault("SSL_CERT_FILE", certifi.where())


def launch() -> None:
    _keep_libraries_to_itself()
    provide_certificates(os.environ)
    if not sys.argv[1:]:
        if sys.platform == "darwin" and not sys.stdout.isatty():
            # macOS never opens an app twice: it tells the first, which has no window to hear. So that one ends now.
            quiet = subprocess.DEVNULL
            subprocess.Popen([sys.executable, "app"], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
            return
        sys.argv.append("app")
    main()


if __name__ == "__main__":
    launch()
