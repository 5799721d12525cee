"""A throwaway Debian with no Python, no Qt and no desktop, made with debootstrap. Needs root."""

import os
import shutil
import subprocess
import sys

from project import BUILD, require_tools, run

TOOLS = {"debootstrap": "debootstrap", "unshare": "util-linux", "Xvfb": "xvfb", "weston": "weston"}
TOOLS |= {"xdotool": "xdotool", "xclip": "xclip", "dbus-daemon": "dbus-daemon"}
TEACHER = 1000
HOME = "/home/teacher"


class MinimalDebian:
    def __init__(self):
        require_tools(TOOLS)
        if os.geteuid() != 0:
            sys.exit("Only root can make and enter a minimal Debian.")
        base = BUILD / "debian-base"
        if not base.exists():
            draft = base.with_name("debian-draft")
            run("debootstrap", "--variant=minbase", "bookworm", draft)
            draft.rename(base)
        self.root = BUILD / "debian"
        shutil.rmtree(self.root, ignore_errors=True)
        run("cp", "-a", base, self.root)
        shutil.copy("/etc/hosts", self.root / "etc")
        self.as_root("useradd", "--create-home", f"--uid={TEACHER}", "teacher")
        self.as_root("apt-get", "update")
        self.home = self.root / HOME.lstrip("/")

    def _entering(self, *words):
        # The mount of /proc and every process end with the command.
        return ["unshare", "--mount", "--pid", "--fork", "--mount-proc", f"--root={self.root}", *words]

    def as_root(self, *command):
        plain = ("env", "-i", "PATH=/usr/sbin:/usr/bin", "DEBIAN_FRONTEND=noninteractive")
        done = subprocess.run(self._entering(*plain, *command), capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def install(self, *packages):
        self.as_root("apt-get", "install", "--yes", "--reinstall", "--no-install-recommends", *packages)

    def as_teacher(self, *words):
        """The command line that runs `words` (variables, then a program) without privileges, in the teacher's home."""
        user = ("setpriv", f"--reuid={TEACHER}", f"--regid={TEACHER}", "--clear-groups")
        return self._entering(*user, "env", "-i", "-C", HOME, f"HOME={HOME}", "PATH=/usr/bin", "LANG=C.UTF-8", *words)

    def assert_has_no_python_or_qt(self):
        installed = self.as_root("dpkg-query", "--show", "--showformat=${Package}\n").split()
        assert not [name for name in installed if "python" in name or "qt" in name]
