"""The real programs that readers will use. Tests that need one are skipped where it is not installed."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
needs_pdflatex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")),
    reason="pdflatex or pdftotext is not installed",
)

PHONE, DESKTOP = 360, 1200
_INSPECT = """
const views = [...document.querySelectorAll("iframe")];
onload = () => document.body.textContent = JSON.stringify(views.map(frame => {
  const page = frame.contentDocument, all = selector => [...page.querySelectorAll(selector)];
  all("details").forEach(foldout => foldout.open = true);
  return {
    name: frame.name, width: frame.offsetWidth, text: page.body.innerText,
    scrolls_sideways: page.documentElement.scrollWidth > frame.offsetWidth,
    cut_formulas: all(".display").filter(box => box.scrollWidth > box.clientWidth + 1).length,
    scripts: page.scripts.length,
    broken_images: all("img").filter(image => !image.naturalWidth).length,
    stacked_fractions: all("mfrac").filter(fraction => fraction.checkVisibility()).every(
      ({children: [top, bottom]}) => top.getBoundingClientRect().top < bottom.getBoundingClientRect().top),
    unknown_commands: all("math").map(math => math.textContent).filter(text => text.includes("\\\\")),
  };
}));
"""


def chromium_flags(scratch):
    return [
        *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update"),
        f"--user-data-dir={scratch / 'profile'}",
        *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
    ]


def in_browser(pages, scratch, scripts=0):
    """What Chromium makes of each page at each width. Frames, because a window has a least width."""
    frames = [
        f'<iframe name="{page.name}" src="{page.as_uri()}" style="width:{width}px;border:0"></iframe>'
        for page in pages
        for width in (PHONE, DESKTOP)
    ]
    (harness := scratch / "harness.html").write_text(f"<body>{''.join(frames)}<script>{_INSPECT}</script>")
    flags = [*chromium_flags(scratch), "--allow-file-access-from-files"]
    run = subprocess.run([CHROMIUM, *flags, "--dump-dom", harness.as_uri()], capture_output=True, check=True)
    views = json.loads(html.unescape(re.search("<body>(.*)</body>", run.stdout.decode(), re.DOTALL)[1]))
    assert len(views) == len(frames)
    for view in views:
        assert view["scripts"] <= scripts
        faults = {key: view[key] for key in ("scrolls_sideways", "broken_images", "unknown_commands")}
        assert not any(faults.values()), (view["name"], view["width"], faults)
        assert view["stacked_fractions"]
    return views


def compiled(source):
    """The text of the PDF, which must come with no error, overfull line or missing character."""
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", source.name]
    run = subprocess.run(command, cwd=source.parent, capture_output=True)
    log = source.with_suffix(".log").read_text(encoding="latin-1")
    assert re.findall(r"^(?:!|Overfull|Missing character).*", log, re.MULTILINE) == [], source.name
    assert run.returncode == 0
    return subprocess.check_output(["pdftotext", "-raw", source.with_suffix(".pdf"), "-"]).decode()
