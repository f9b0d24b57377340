"""A stock Firefox, which Playwright drives over WebDriver BiDi."""

import os
import shutil

# Beside these, Playwright turns off updates, telemetry and the like.
_PREFERENCES = {
    # No name is looked up, so no outside host is called. The tests' servers are at 127.0.0.1.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "dom.push.connection.enabled": False,
    # Else each device starts processes of its own, which takes most of a test's time.
    "fission.autostart": False,
    "dom.ipc.processCount": 1,
    "dom.ipc.keepProcessesAlive.web": 1,
    "dom.ipc.processPrelaunch.enabled": False,
}


def firefox():
    found = next(filter(None, map(shutil.which, ("firefox-esr", "firefox"))), None)
    return os.environ.get("GRANTLANE_TEST_FIREFOX") or found


def launch_firefox(playwright, program):
    return playwright.firefox.launch(
        channel="moz-firefox", executable_path=program, firefox_user_prefs=_PREFERENCES
    )
