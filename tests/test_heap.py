import platform
import subprocess
import sys

import pytest

SCRIPT = """
import ctypes, threading
from PySide6.QtCore import QCoreApplication
from gdstudio.session.interpreter import favour_gui_thread

application = QCoreApplication()
favour_gui_thread()
together = threading.Barrier(4)
threads = [threading.Thread(target=lambda: (bytearray(5000), together.wait())) for _thread in range(4)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
ctypes.CDLL(None).malloc_stats()
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc keeps a heap for each thread")
def test_the_windows_threads_share_one_heap():
    statistics = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True).stderr
    assert statistics.count("Arena ") == 1
