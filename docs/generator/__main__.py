from docs.generator.pages import PAGES, regenerated

for page in PAGES:
    old = page.read_text("utf-8")
    if (new := regenerated(old)) != old:
        page.write_text(new, "utf-8", newline="\n")
        print(f"Rewrote {page.name}")
