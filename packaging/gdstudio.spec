# The one PyInstaller spec, for every system. One-folder mode keeps the LGPL libraries replaceable.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

sys.path.insert(0, SPECPATH)

import contents
import notices
from icons import write_icons
from project import NAME, OLDEST_MACOS, PACKAGING, ROOT, SUMMARY

from gdstudio import __version__

beside = Path(DISTPATH)
beside.mkdir(parents=True, exist_ok=True)
write_icons(beside)

typesetting = ("ziamath", "ziafont", "latex2mathml")
own_files = [(str(ROOT / folder), f"gdstudio/{folder}") for folder in ("resources", "docs")]
found = Analysis(
    [str(PACKAGING / "launch.py")],
    pathex=[str(ROOT)],
    hiddenimports=contents.own_modules() + collect_submodules("ziamath.fonts") + collect_submodules("ziafont.fonts"),
    datas=[*own_files, *(f for p in typesetting for f in collect_data_files(p))],
    excludes=contents.UNUSED_MODULES,
    # An exported script quotes the source of the engine and of the formulas' functions.
    module_collection_mode={"gdstudio.engine": "pyz+py", "gdstudio.formula": "pyz+py"},
)
files = [entry for entry in found.binaries + found.datas if contents.is_wanted(entry)]

notices_file = beside / "NOTICES.txt"
notices_file.write_text(notices.gather(entry[1] for entry in files + found.pure + found.scripts), encoding="utf-8")
files.append(("gdstudio/resources/NOTICES.txt", str(notices_file), "DATA"))

modules = PYZ(found.pure)


def program(name, **options):
    # UTF-8 mode makes piped output the same on every system and under every locale.
    utf8 = [("X utf8", None, "OPTION")]
    return EXE(modules, found.scripts, utf8, name=name, exclude_binaries=True, upx=False, **options)


if sys.platform == "win32":
    from PyInstaller.utils.win32 import versioninfo as info

    # Explorer's "Open with" and the task manager show these.
    numbers = (*map(int, __version__.split(".")[:3]), 0)
    names = {"FileDescription": NAME, "ProductName": NAME, "FileVersion": __version__, "ProductVersion": __version__}
    version = info.VSVersionInfo(
        ffi=info.FixedFileInfo(filevers=numbers, prodvers=numbers),
        kids=[
            info.StringFileInfo([info.StringTable("040904B0", [info.StringStruct(*pair) for pair in names.items()])]),
            info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])]),
        ],
    )
    # A Windows program either has a console or cannot print, so there are two.
    looks = {"icon": str(beside / "app.ico"), "version": version}
    programs = [program(NAME, console=False, **looks), program("gdstudio", console=True, **looks)]
else:
    programs = [program("gdstudio", console=sys.platform != "darwin")]

folder = COLLECT(*programs, files, name="gdstudio", upx=False)

if sys.platform == "darwin":
    file_types = [
        ("gdstudio.lesson", "gdlesson", f"{NAME} lesson", "Editor"),
        ("gdstudio.answers", "gdanswers", f"{NAME} hand-in", "Viewer"),
    ]
    BUNDLE(
        folder,
        name=f"{NAME}.app",
        icon=str(beside / "app.icns"),
        bundle_identifier="gdstudio.app",
        version=__version__,
        info_plist={
            "CFBundleGetInfoString": SUMMARY,
            "LSMinimumSystemVersion": f"{OLDEST_MACOS}.0",
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": description,
                    "CFBundleTypeRole": role,
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [identifier],
                }
                for identifier, _suffix, description, role in file_types
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": identifier,
                    "UTTypeDescription": description,
                    "UTTypeConformsTo": ["public.plain-text"],
                    "UTTypeTagSpecification": {"public.filename-extension": [suffix]},
                }
                for identifier, suffix, description, _role in file_types
            ],
        },
    )
