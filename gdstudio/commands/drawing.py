"""Loading Qt for a command that draws."""

import os

from gdstudio.ui.window.system_libraries import require_display_libraries


def start_drawing() -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    require_display_libraries()
    from gdstudio.export.headless import ensure_application

    ensure_application()
