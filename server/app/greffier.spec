"""What PyInstaller puts in the app. `build.py` runs it, where Greffier is installed from its wheel."""

import sys
from importlib.metadata import entry_points, version
from pathlib import Path
from runpy import run_path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

APP = Path(SPECPATH)
ICON = str(APP.parent / "web/public/icon-512.png")
VERSION = version("greffier")
GAMES = entry_points(group="greffier.games")
# Commands and games are imported by name, so no analysis finds them.
OURS = {"greffier_discord", "greffier_domain", "greffier_projections", "greffier_server"}
OURS |= {game.module.partition(".")[0] for game in GAMES}

analysis = Analysis(
    [str(APP / "launch.py")],
    hiddenimports=[
        *(module for package in sorted(OURS) for module in collect_submodules(package, on_error="raise")),
        # These are imported from compiled code, or by name.
        *collect_submodules("chardet"),
        *collect_submodules("tzdata"),
        "_cffi_backend",
    ],
    datas=[
        *(file for package in sorted({*OURS, "chardet", "tzdata"}) for file in collect_data_files(package)),
        *(folder for name in sorted({game.dist.name for game in GAMES}) for folder in copy_metadata(name)),
    ],
    # `source_digest.py` reads the source, to know when an index is stale and which words the rules write.
    module_collection_mode=dict.fromkeys(OURS, "pyz+py"),
    # Libraries reach for these when they are there. Readline is under the GPL.
    excludes=["PIL", "_distutils_hack", "pip", "pkg_resources", "readline", "setuptools", "tkinter"],
)
# It names the folder that Greffier was built from.
analysis.datas = [file for file in analysis.datas if Path(file[0]).name != "direct_url.json"]
# discord.py names it, for voice.
analysis.binaries = [file for file in analysis.binaries if "libopus" not in file[0]]

carried = [*analysis.scripts, *analysis.pure, *analysis.datas, *analysis.binaries]
licences = run_path(str(APP / "licences.py"))["licences"](
    [Path(source) for _, source, _ in carried if source],
    [Path(source) for _, source, kind in analysis.binaries if kind == "BINARY"],
)
Path(workpath, "LICENCES.txt").write_text(licences, "utf-8")


def windows_details():
    """The name that the firewall's question and the Task Manager show."""
    from PyInstaller.utils.win32 import versioninfo as info

    said = {"FileDescription": "Greffier", "ProductName": "Greffier", "ProductVersion": VERSION}
    strings = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in said.items()])
    languages = info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])
    return info.VSVersionInfo(info.FixedFileInfo(), [info.StringFileInfo([strings]), languages])


modules = PYZ(analysis.pure)


def program(name, *, console):
    details = {"icon": ICON, "version": windows_details()} if sys.platform == "win32" else {}
    # In UTF-8 mode, a name with accents is read alike whatever the locale.
    options = [("X utf8", None, "OPTION")] * (sys.platform != "win32")
    return EXE(
        modules, analysis.scripts, options, name=name, console=console, exclude_binaries=True, upx=False, **details
    )


programs = [program("greffier", console=sys.platform != "darwin")]
if sys.platform == "win32":  # There, a program either always has a console or never has one.
    programs.append(program("Greffier App", console=False))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="Greffier", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Greffier.app",
        icon=ICON,
        bundle_identifier="app.greffier.Greffier",
        version=VERSION,
        info_plist={"LSUIElement": True},  # Its window is the browser's, so it stays out of the Dock.
    )
